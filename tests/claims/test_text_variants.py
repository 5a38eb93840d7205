"""Which wordings are the registered text value, and which are something else."""

import pytest

from answerprobe import check_answer


def verdict(value, text, *, question="Which one is it?", language="en", accept=()):
    fact = {"id": "f", "subject": "Aldwick Hall", "label": "name", "kind": "text"}
    facts = [fact | {"value": value, "accept": accept}]
    return check_answer(text, facts, language=language, question=question, asks=["f"]).result


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("Miriam Louise Thorne", "It was Miriam Thorne."),
        ("Miriam Thorne", "It was Miriam L. Thorne."),
        ("Miriam Louise Thorne", "It was M. L. Thorne."),
        ("M. L. Thorne", "miriam louise thorne"),
        ("Dame Miriam Thorne", "It was Dr. Miriam Thorne."),
        ("Miriam Thorne", "It was Thorne."),
        ("Thorne, Miriam", "It was Miriam Thorne."),
        ("William Thorne", "It was Bill Thorne."),
        ("William Thorne", 'It was William "Red" Thorne.'),
        ("Miriam Thorne", "It is MIRIAM THORNE'S."),
        ("Jürgen Müller", "It was Juergen Mueller."),
        ("Katherine Philips", "It was Catherine Phillips."),
        ("Miriam Hawthorne", "It was Miriam Hawtorne."),
        ("Anna De Witt", "It was Anna DeWitt."),
        ("Olaf IV", "It was King Olaf the Fourth."),
        ("Finch & Marlow", "It was Marlow and Finch."),
        ("Miriam Thorne, who also built the old stone bridge", "It was M. Thorne."),
        ("The Who", "It was The Who."),
        ("Aldwick Quay station", "It is Aldwick Quay."),
        ("St Olave's", "It is Saint Olave's."),
        ("Tarnby, Ontario", "It is Tarnby."),
        ("Tarnby (village)", "It is Tarnby."),
        ("Tarnby or Selwick", "It is Selwick."),
        ("Coastal Heritage Trust", "It is the CHT."),
        ("CHT", "It is the Coastal Heritage Trust."),
        ("United Kingdom", "It is the UK."),
        ("McAllen", "It is MacAllen."),
        ("Foxley", "It is Foksley."),
        ("Mill Road", "It is Mill Rd."),
        ("Kenya", "It is Kenyan."),
        ("Olaf IV of Denmark", "It was Olaf IV."),
        ("Tarnby, Ontario, Canada", "It is Tarnby, Canada."),
        ("Tarnby (or Selwick)", "It is Selwick."),
        ("Tarnby (also known as Selwick)", "It is Selwick."),
        ("Harbour (or Quay) Gate", "It is Quay Gate."),
        ("Tarnby - a fishing village on the east coast", "It is Tarnby."),
        ("Tarnby", "It is known as Tarnby or Selwick."),
        ("First Friday of May", "It is the first Friday in May."),
    ],
)
def test_a_variant_of_the_name_is_correct(value, text):
    assert verdict(value, text) == "correct"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("Miriam Thorne", "It was Edgar Thorne."),
        ("Miriam Thorne", "It was Miriam Castellan."),
        ("Miriam Thorne", "It was E. Thorne."),
        ("Miriam Thorne", "It was Edgar Thorne. Thorne lived nearby."),
        ("Mary Jane Thorne", "It was Mary Ellen Thorne."),
        ("Olaf IV", "It was Olaf V."),
        ("Olaf II", "It was Olaf the Third."),
        ("Edgar Thorne Jr.", "It was Edgar Thorne Sr."),
        ("North Tarnby", "It is South Tarnby."),
        ("Mill Road", "It is Mill Lane."),
        ("Tarnby station", "It is West Tarnby station."),
        ("Expo 1998", "It is Expo 2005."),
        ("Austria", "It is Hungary."),
        ("Italian", "It is a Thai restaurant."),
        ("June 1921", "It was in June 1922."),
        ("4 June 1921", "It was on 9 June 1921. Much else happened in 1921."),
        ("12 galleries", "It is 14 galleries."),
    ],
)
def test_another_person_or_thing_is_incorrect(value, text):
    assert verdict(value, text) == "incorrect"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("Iceland", "It is Ireland."),
        ("Austria", "It is Australia."),
        ("Daniel Thorne", "It was Daniela Thorne."),
        ("Miriam Thorne", "It was Miriam."),
        ("Edgar W. Thorne", "It was Edgar H. W. Thorne."),
        ("Olaf IV", "It was Olaf."),
        ("York", "It is New York."),
        ("Tarnby", "It is Tarnby Road."),
        ("no dress code", "It has a strict dress code."),
        ("New Tarnby", "It is Tarnby."),
        ("Finch & Marlow", "It was Finch."),
        ("Tarnby, Ontario", "It is Tarnby, Texas."),
        ("red wine", "It is white wine."),
        ("Green Park", "It is Bethnal Green."),
        ("Tarnby Street", "It is Tarnby Central."),
        ("Niger", "It is Nigerian."),
        ("Gothic", "It is neo-Gothic."),
        ("formal", "It is semi-formal."),
        ("Italian", "It is Italian-American."),
        ("boat", "It is a houseboat."),
        ("smart casual", "It is **casual**."),
        ("Smart casual", "Casual."),
        ("smart casual attire", "It is casual attire."),
        ("business casual", "It is business."),
        ("fish and chips", "It is fish."),
        ("cold smoked salmon", "It is smoked salmon."),
        ("slow-roasted lamb shoulder", "It is pork, slow-roasted for hours."),
        ("jacket required", "Jackets are not required."),
        ("1921", "It was in the 1920s."),
        ("41.7", "It is 42."),
        ("Edgar Browne", "It was Edgar Brown."),
        ("Edgar Thorne", "It was Edgar and Miriam Thorne."),
        ("pushchair", "It is a stroller."),
        ("a refuge for retired sailors", "It was a home where old seamen lived."),
    ],
)
def test_what_may_or_may_not_be_the_value_is_unverifiable(value, text):
    assert verdict(value, text) == "unverifiable"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("watercolours", "It is known for one watercolour."),
        ("glass blowing", "It is the blowing of glass."),
        ("a lighthouse", "It is a light house."),
        ("the folk band Saltmarsh", "It is Saltmarsh."),
        ("restoring old sailing boats", "They restore sailing boats."),
        ("no dress code", "There isn't a dress code."),
        ("no dress code", "It doesn't have a dress code."),
        ("smart casual attire", "It is casual but smart."),
        ("Italian food", "It is Italian."),
        ("slow-roasted lamb shoulder", "It is the lamb shoulder."),
        ("usually oak", "It is oak."),
        ("RETIRED SAILORS", "It is for sailors who retired."),
        ("A Kind of Cheese", "It is a cheese."),
        ("Armour", "It is armor."),
        ("To", 'It is the word "to".'),
        ("nine galleries", "It has 9 galleries."),
        ("the third floor", "It is on floor 3."),
        ("Gate Two", "It is Gate II."),
        ("4 June 1921", "It was on June 4th, 1921."),
        ("4 June 1921", "It was in 1921."),
        ("1921–22", "It was in 1921-1922."),
        ("2 km", "It is 2,000 metres."),
        ("£3,000,000", "It is £3 million."),
        ("34", "It is $34."),
        ("#", "It is the # sign."),
    ],
)
def test_other_word_forms_orders_and_notations_are_correct(value, text):
    assert verdict(value, text) == "correct"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("Miriam Thorne", "It was Miriam Thorne1."),
        ("Miriam Thorne", "It was drawn byMiriam Thorneand built later."),
        ("town hall", "It is thetown hall inTarnby."),
        ("granite", "It is made ofgranite from the quarry1."),
        ("4.5 km", "It is 4. 5 km."),
        ("4 June 1921", "It was onJune 4, 192112."),
        ("Miriam Thorne", "It was **Miriam\u200b Thorne**[2]."),
    ],
)
def test_citations_and_lost_spaces_change_nothing(value, text):
    assert verdict(value, text) == "correct"


def test_a_citation_number_is_not_the_value():
    assert verdict("3 galleries", "It has many galleries3.") != "correct"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("land", "It is an island."),
        ("formal", "It is informal all year1."),
        ("Brighton", "It is a bright one."),
        ("12 or older", "It is 18 or older."),
        ("500 BC", "It was 700 BC."),
        ("c. 2000 BC", "It was 2500 BC."),
    ],
)
def test_a_piece_of_the_value_is_not_the_value(value, text):
    assert verdict(value, text) != "correct"


def test_an_accepted_year_does_not_excuse_a_wrong_day():
    assert verdict("4 June 1921", "It was in 1921.", accept=["1921"]) == "correct"
    assert verdict("4 June 1921", "It was on 9 May 1921.", accept=["1921"]) == "incorrect"


def test_a_link_target_is_not_the_value():
    assert verdict("Tarnby", "It is [Selwick](https://maps.example/Tarnby).") == "incorrect"


def test_an_accepted_value_is_correct():
    assert verdict("Tarnby", "It is Selwick.", accept=["Selwick"]) == "correct"


@pytest.mark.parametrize(
    ("language", "value", "text"),
    [
        ("de", "Miriam Thorne", "Es ist Miriam Thornes Entwurf."),
        ("de", "Karl Brenner", "Es war der Bildhauer Brenner."),
        ("de", "Germany", "Es ist Deutschland."),
        ("fr", "Émile Aubert", "C'est l'œuvre d'Emile Aubert."),
        ("es", "azulejos pintados", "Es un azulejo pintado."),
        ("it", "Vienna", "È Vienna."),
        ("pt", "São Brás", "É Sao Bras."),
        ("nl", "Pieter van der Laan", "Het is P. van der Laan."),
        ("tr", "Işıklı İskelesi", "IŞIKLI İSKELESİ'dir."),
        ("tr", "meşe", "Cevap meşedir."),
        ("ja", "青葉台駅", "青葉台です。"),
        ("ja", "JR青葉台駅", "青葉台駅です。"),
        ("ja", "森田 一郎", "森田一郎氏です。"),
        ("ja", "ミリアム・ソーン", "ミリアムソーンです。"),
        ("ja", "ミリアム・ソーン", "ソーンです。"),
        ("ja", "Germany", "ドイツです。"),
        ("ja", "Miriam Thorne", "設計はMiriam Thorneです。"),
        ("ja", "第3展示室", "第三展示室です。"),
        ("zh", "青石桥站", "是青石桥地铁站。"),
        ("zh", "林文远", "由林文远先生设计。"),
        ("ko", "한솔역", "한솔역에서 내리세요."),
        ("ko", "김 도윤", "김도윤입니다."),
    ],
)
def test_each_language_has_its_own_forms(language, value, text):
    assert verdict(value, text, language=language, question="") == "correct"


@pytest.mark.parametrize(
    ("language", "value", "text"),
    [
        ("de", "Karl Brenner", "Es war Otto Brenner."),
        ("es", "Julio Serrano", "Es Julia Serrano."),
        ("ja", "森田一郎", "森田花子です。"),
        ("ja", "京都", "東京都です。"),
        ("ja", "青葉駅", "西青葉駅です。"),
        ("ja", "ミリアム・ソーン", "エドガー・ソーンです。"),
        ("ja", "青葉台駅", "青葉台ホテルです。"),
        ("zh", "林文远", "是林文清。"),
        ("zh", "青石桥站", "是青石桥北站。"),
        ("ko", "김도윤", "김도현입니다."),
        ("ko", "한솔역", "한솔산역입니다."),
    ],
)
def test_a_namesake_is_not_correct_in_any_script(language, value, text):
    assert verdict(value, text, language=language, question="") in ("incorrect", "unverifiable")


@pytest.mark.parametrize(
    ("language", "value", "text"),
    [
        ("ja", "Miriam Thorne", "**ミリアム・ソーン**です。"),
        ("ko", "Miriam Thorne", "**미리엄 손**입니다."),
        ("de", "oak", "Es ist Eiche."),
        ("de", "Florence", "Es ist Florenz."),
    ],
)
def test_a_possible_translation_is_not_called_incorrect(language, value, text):
    assert verdict(value, text, language=language, question="") in ("correct", "unverifiable")
