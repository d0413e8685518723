import random
import re

import pytest

from ninesmith import InputError
from ninesmith.evals import overlap as maths
from ninesmith.evals.overlap import find_overlap
from ninesmith.evals.words import words_of
from tests.proofreading.oracles.overlap import overlap as brute_force
from tests.support.shared import assert_holds, cases


@cases("overlap-")
def test_reference_cases(case):
    given = case["inputs"]
    [item] = find_overlap(given["train"], [given["test"]], given["n"]).items
    assert_holds(case, ngrams=item.ngrams, matched=item.matched, tokens_covered=item.covered, too_short=item.too_short)


@pytest.mark.parametrize("ngram", [1, 2, 3, 4, 5, 8, 13])
def test_it_agrees_with_brute_force(ngram):
    rng = random.Random(ngram)

    def text():
        return "".join(rng.choice("aAb") + rng.choice([" ", ", ", "_"]) for _ in range(rng.randint(1, 2 * ngram + 9)))

    for _ in range(30):
        train, test = [text() for _ in range(8)], [text() for _ in range(8)]
        test.append(rng.choice(train))
        found, expected = find_overlap(iter(train), test, ngram), brute_force(train, test, ngram)
        assert [bool(item.match) for item in found.items] == expected.flags
        assert (found.found_by("raw"), found.exact_matches) == (expected.raw_matches, expected.exact_matches)
        assert found.ngram_matches == expected.ngram_matches
        seen = ["".join(re.findall("[ab]", each.lower())) for each in train]
        for item, each in zip(found.items, test, strict=True):
            letters = "".join(re.findall("[ab]", each.lower()))
            starts = [at for at in range(len(letters) - ngram + 1) if letters[at : at + ngram] in "|".join(seen)]
            assert (item.matched, item.covered) == (len(starts), len({at + k for at in starts for k in range(ngram)}))


def test_colliding_hashes_flag_nothing(monkeypatch):
    monkeypatch.setattr(maths, "hash", lambda _: 0, raising=False)
    assert [item.matched for item in find_overlap(["a b c d"], ["w x y z", "b c d e"], 3).items] == [0, 1]


def test_many_copies_of_one_item_hide_neither_the_rest_of_another_nor_a_late_leak():
    train = [*["so a b c d", "so p q r"] * 100, "so q r s", "so x y z"]
    found = find_overlap(train, ["a b c d", "p q r s", "w x y z"], 3)
    assert [(item.matched, item.covered, item.match.line) for item in found.items] == [
        (2, 4, 1),
        (2, 4, 2),
        (1, 3, 202),
    ]


def test_each_item_gets_its_strictest_match_and_where_it_is():
    train = ["one two!", "ONE  two", "one two", "???", "so x y z w said"]
    found = find_overlap(train, ["one two", "One Two", "one, two", "???", "!!!", "a x y z w b"], 3)
    assert [item.match and (item.match.level, item.match.line, item.match.text) for item in found.items] == [
        ("raw", 3, "one two"),
        ("folded", 2, "ONE  two"),
        ("exact", 1, "one two!"),
        ("raw", 4, "???"),
        None,
        ("ngram", 5, "x y z w"),
    ]
    assert found.duplicates == [[0, 1, 2]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Cafe\u0301’s STRAßE", ["café", "s", "strasse"]),
        ("ＡＢＣ ﬁne co\u00adop", ["abc", "fine", "coop"]),
        ("मेरा कार्ड।", ["मेरा", "कार्ड"]),
        ("カードは2枚。", ["カ", "ー", "ド", "は", "2", "枚"]),
    ],
)
def test_words_in_other_scripts(text, words):
    assert words_of(text) == words


def test_bad_arguments(monkeypatch):
    monkeypatch.setattr(maths, "MOST_INDEXED", 26)
    for arguments, field in [
        (("a", ["a"]), "train"),
        (([], [], 0), "ngram"),
        (([], [], 51), "ngram"),
        (([], ["a b c"]), "test"),
    ]:
        with pytest.raises(InputError) as caught:
            find_overlap(*arguments)
        assert caught.value.field == field
