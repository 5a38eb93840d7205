# /// script
# requires-python = ">=3.11"
# dependencies = ["django-oscar[sorl-thumbnail]==4.2.1", "django>=5.2,<5.3", "whoosh>=2.7"]
# ///
"""Serve django-oscar on loopback, with a fictional catalogue in a new SQLite file.

Run it with `uv run examples/oscar/shop.py`. Ctrl-C stops it, and prints how many orders it holds.
"""

import argparse
import secrets
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import oscar
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.http import HttpResponse
from django.urls import include, path
from oscar import defaults

SIZES = ("S", "M", "L")
CATALOGUE = {"Heron Wool Jumper": "48.00", "Heron Cashmere Jumper": "140.00"}

urlpatterns = []


def order_count(request):
    """Lets the study see that it placed none."""
    return HttpResponse(str(apps.get_model("order", "Order").objects.count()))


def configure(database):
    own = {
        "DEBUG": True,  # so that Django serves the static files
        "SECRET_KEY": secrets.token_hex(),
        "ROOT_URLCONF": __name__,
        "SITE_ID": 1,
        "STATIC_URL": "/static/",
        "MEDIA_URL": "/media/",
        "MEDIA_ROOT": database.parent,
        "LANGUAGE_CODE": "en-gb",
        "INSTALLED_APPS": [*oscar.INSTALLED_APPS, "sorl.thumbnail"],
        "DATABASES": {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        "EMAIL_BACKEND": "django.core.mail.backends.dummy.EmailBackend",
        "HAYSTACK_CONNECTIONS": {
            "default": {
                "ENGINE": "haystack.backends.whoosh_backend.WhooshEngine",
                "PATH": str(database.with_name("index")),
            }
        },
        "MIDDLEWARE": [
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "oscar.apps.basket.middleware.BasketMiddleware",
        ],
        "TEMPLATES": [
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "DIRS": [Path(__file__).with_name("templates")],
                "APP_DIRS": True,
                "OPTIONS": {
                    "context_processors": [
                        "django.contrib.auth.context_processors.auth",
                        "django.contrib.messages.context_processors.messages",
                        "django.template.context_processors.request",
                        "oscar.apps.search.context_processors.search_form",
                        "oscar.apps.checkout.context_processors.checkout",
                        "oscar.core.context_processors.metadata",
                    ]
                },
            }
        ],
        "OSCAR_SHOP_NAME": "Nowhere Knitwear",
        "OSCAR_DEFAULT_CURRENCY": "GBP",
        "OSCAR_ALLOW_ANON_CHECKOUT": True,
    }
    settings.configure(**{k: v for k, v in vars(defaults).items() if k.isupper()} | own)
    django.setup()
    urlpatterns.append(path("order-count/", order_count))
    urlpatterns.append(path("", include(apps.get_app_config("oscar").urls[0])))
    # The tables are made from the models, which is far quicker than Oscar's migrations.
    settings.MIGRATION_MODULES = {each.label: None for each in apps.get_app_configs()}
    call_command("migrate", run_syncdb=True, verbosity=0)


def create(model, **fields):
    return apps.get_model(model).objects.create(**fields)


def stock():
    create("address.Country", iso_3166_1_a2="GB", printable_name="UK", is_shipping_country=True)
    partner = create("partner.Partner", name="Nowhere Knitwear")
    clothing = create("catalogue.ProductClass", name="Clothing")
    for title, price in CATALOGUE.items():
        parent = create(
            "catalogue.Product", title=title, structure="parent", product_class=clothing
        )
        for size in SIZES:
            sku = f"{title.split()[1].upper()}-{size}"
            child = create(
                "catalogue.Product",
                title=f"{title}, size {size}",
                structure="child",
                parent=parent,
                upc=sku,
            )
            create(
                "partner.StockRecord",
                product=child,
                partner=partner,
                partner_sku=sku,
                price=Decimal(price),
                num_in_stock=20,
            )
    call_command("update_index", verbosity=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8765)
    parser.add_argument("--folder", type=Path, help="an empty folder to keep oscar.sqlite in")
    arguments = parser.parse_args()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        configure((arguments.folder or Path(scratch)) / "oscar.sqlite")
        stock()
        # Django ends the process itself on Ctrl-C.
        with suppress(SystemExit):
            call_command("runserver", f"127.0.0.1:{arguments.port}", use_reloader=False)
        print("Orders placed:", apps.get_model("order.Order").objects.count())


if __name__ == "__main__":
    main()
