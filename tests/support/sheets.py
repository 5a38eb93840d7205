"""Fill in review sheets as a reviewer would."""

import csv

from support.studies import command

WHO = ("--name", "a test", "--by", "model")


def rows_in(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def saved(sheet, rows, delimiter=","):
    with sheet.open("w", encoding="utf-8", newline="") as file:
        columns = list({name: None for row in rows for name in row})
        writer = csv.DictWriter(file, columns, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return sheet


def drawn(study, name, *options):
    command("review", study, "--draw", study.with_name(name), *options)
    return rows_in(study.with_name(name))


def handed_in(study, rows, who=WHO, status=0, delimiter=",", option="--read"):
    sheet = saved(study.with_name("filled.csv"), rows, delimiter)
    return command("review", study, option, sheet, *who, status=status)
