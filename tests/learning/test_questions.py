"""Tables and models through the language: values, steps and errors."""

import pickle
import random
from fractions import Fraction

import pytest
import sympy

import probwork
from probwork.exact import spell_for_sympy
from probwork.solvers.learning import evaluation
from tests.helpers import PROBLEMS, last, rules, value

GOLF = 'data("data/golf.csv")\n'
BAYES = GOLF + "naive_bayes(Play)\n"
LINE = "table\nx, kind\n1, low\n3, low\n5, high\n7, high\nend\n"
PETS = (
    "crosstab Home by Pet\n, cat, dog, Total\nflat, 30, 10, 40\nhouse, 20, 40, 60\nTotal, 50, 50, 100\nend\n"
)
GAPS = "table\nid, x, sky, go\n1, 1, sun, yes\n2, ?, sun, no\n3, 3, fog, yes\n4, 8, sun, ?\nend\n"
GENES = "table\ngene\nAA\nAa\nAa\nend\n"
SWAPPED = "table\nx, y, kind\n7, 3, low\n1, 1, high\n2, 8, high\nend\nknn(kind, k = 1)\n"
CODED = "table\nx, y\n1, 0\n3, 0\n5, 1\n7, 1\nend\n"
NOTES = "table\nnote, kind\nwin a free prize, spam\nsee you at noon, ham\nsee you at noon, ham\nend\n"


def table(*rows):
    return "\n".join(["table", *rows, "end\n"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GOLF + "ask n(sunny | yes)", 2),
        (GOLF + "ask n(all)", 14),
        (GOLF + "ask odds(yes)", Fraction(9, 5)),
        (GOLF + "P(late | sunny) = 0.2; P(late | not sunny) = 0.5; ask P(sunny | late)", Fraction(2, 11)),
        (GOLF + "knn(Play, distance = hamming); ask P(yes | sunny, hot)", 0),
        (LINE + "ask Var(x)", 5),
        (LINE + "ask Cov(x, x^2 | low)", 4),
        (LINE + "ask P(2 < x <= 5)", Fraction(1, 2)),
        (LINE + "ask P(3)", Fraction(1, 4)),
        (table("x", "0.1", "0.10000000000000000001") + "ask P(x > 0.1)", Fraction(1, 2)),
        (GENES.replace("table", "table(keep_case = true)") + "ask P(gene = Aa)", Fraction(2, 3)),
        ("crosstab gene by sex\n, f, m\nAA, 1, 2\nAa, 3, 4\nend\nask P(gene = Aa)", Fraction(7, 10)),
        ("table(weight = Count)\nkind, Count\nlow, 3\nhigh, 1\nend\nask P(low)", Fraction(3, 4)),
        (table("x, sky", "１.５, ｓun", "2.5, sun", "9, fog") + "ask E(x | sun)", 2),
        (SWAPPED + "ask predict(3, 7)", "high"),
        (SWAPPED + "ask predict([7, 3])", "low"),
        (SWAPPED + "ask predict(7, x = -3)", "high"),
        (SWAPPED + "ask vote(low | 3, 7)", 0),
        (LINE + "naive_bayes(kind); ask score(low | 2)", 1 / (4 * sympy.sqrt(sympy.pi))),
        (NOTES + 'naive_bayes(kind, text = note, smoothing = 1); ask predict("free prize")', "spam"),
        (LINE + "naive_bayes(kind); ask Var(x | low)", 2),
        (LINE + "naive_bayes(kind); ask SD(x)", sympy.sqrt(6)),
        (LINE + "naive_bayes(kind, prior = {low: 3, high: 1}); ask E(x)", 3),
        (CODED + "naive_bayes(y); ask E(y | x = 5)", 1 / (1 + sympy.exp(-2))),
        (CODED + "naive_bayes(y, prior = {0: 1, 1: 3}); ask median(y)", 1),
        (CODED + "knn(y, k = 1); ask vote(1 | x = 5)", 1),
        (
            table("rich, buys", "yes, yes", "yes, no") + "naive_bayes(buys); ask score(yes | rich = yes)",
            Fraction(1, 2),
        ),
        (CODED + "naive_bayes(y); ask E(x^2)", 21),
        (GAPS + "ask E(x)", 4),
        (PETS + "ask P(flat | cat)", Fraction(3, 5)),
        (PETS + "ask independent(Home, Pet)", False),
        (PETS + "naive_bayes(Pet, smoothing = 1); ask P(cat | flat)", Fraction(31, 42)),
        (PETS + "naive_bayes(Pet); ask accuracy()", Fraction(7, 10)),
        (BAYES + "ask P(sunny, hot | yes)", Fraction(4, 81)),
        (BAYES + "ask P(yes | not sunny)", Fraction(7, 9)),
        (BAYES + "ask P(sunny and hot)", Fraction(9 * 4, 14 * 81) + Fraction(5 * 6, 14 * 25)),
        (BAYES + "ask independent(Outlook, Windy | Play)", True),
        (BAYES + "given sunny; ask score(yes | hot)", Fraction(2, 63)),
        (LINE + "naive_bayes(kind); ask P(x > 2 | low)", Fraction(1, 2)),
        (LINE + "naive_bayes(kind); ask P(x = 2 | low)", 1 / (2 * sympy.sqrt(sympy.pi))),
        (LINE + "naive_bayes(kind); ask P(low | x = 3)", 1 / (1 + sympy.exp(-2))),
        (LINE + "naive_bayes(kind); ask predict(x = 1e9)", "high"),
        (LINE + "naive_bayes(kind); ask predict(x = 4 - 1e-40)", "low"),
        (LINE + "knn_regression(x, k = 1, distance = hamming); ask mse()", 4),
        (LINE + GOLF + "ask P(sunny)", Fraction(5, 14)),
        ("P(A) = 0.3; P(B | A) = 0.5; ask score(A | B)", Fraction(3, 20)),
        ("ask distance((1, 2), (4, 6), chebyshev)", 4),
        ("ask distance([a, b], [a, c], hamming)", 1),
        ("ask distance([1, 0], [1, 1], cosine)", 1 - sympy.sqrt(2) / 2),
    ],
)
def test_values(text, expected):
    assert value(text) == expected


def test_a_weight_counts_its_row_that_many_times(tmp_path):
    (tmp_path / "t.csv").write_text("x,kind,Count\n1,a,2\n3,a,1\n4,b,1\n8,b,3\n9,b,0\n")
    repeated = table("x, kind", "1, a", "1, a", "3, a", "4, b", "8, b", "8, b", "8, b")
    for question in ("ask E(x)", "naive_bayes(kind); ask P(a | x = 3)", "knn(kind, k = 2); ask accuracy()"):
        assert value(f'data("t.csv", weight = Count); {question}', tmp_path) == value(repeated + question)


def test_naive_bayes_is_worked_as_a_book_works_it():
    answer = last(BAYES + "ask predict(overcast, mild)")
    assert [step.rule for step in answer.steps] == [
        *("naive_bayes", "prior", "likelihood", "likelihood", "score"),
        *("zero_likelihood", "total_probability", "bayes", "verdict"),
    ]
    text = " ".join(str(answer).split())
    for words in ("rainy 2 3 2/5 3/9", "= 5/14 × 0/5 × 2/5", "P(overcast | no) is 0", "`smoothing = 1`"):
        assert words in text


def test_neighbours_are_worked_as_a_book_works_them():
    answer = last(
        table("x, y, kind", "1, 1, a", "0, 2, b", "2, 0, a", "5, 5, b")
        + "knn(kind, k = 2); ask predict(x = 0, y = 0)"
    )
    assert [step.rule for step in answer.steps] == ["knn", "distances", "tie", "vote"]
    text = " ".join(str(answer).split())
    for words in ("1 1 1 1 2 √2 ≈ 1.414 a 1", "Rows 2 and 3 are equally far", "each gets 1/2 of a place"):
        assert words in text


def test_each_warning_comes_only_where_it_applies():
    answers = probwork.solve((PROBLEMS / "knn.prob").read_text("utf-8"), PROBLEMS)
    warnings = {(a.id, step.rule) for a in answers for step in a.steps if step.title.startswith("Warning")}
    assert warnings == {
        ("5a", "outlier"),
        ("6b", "imbalance"),
        ("6d", "small_class"),
        ("6d", "imbalance"),
        ("7a", "unscaled"),
    }


def test_a_wild_value_is_an_outlier_in_regression():
    rows = table("x, y", "1, 10", "2, 11", "3, 500", "4, 12", "5, 13", "6, 14")
    assert "outlier" in rules(rows + "knn_regression(y, k = 3); ask predict(x = 3)")


@pytest.mark.parametrize("seed", range(4))
def test_a_long_sum_of_weighted_errors_equals_the_tidied_one(seed, monkeypatch):
    draw = random.Random(seed).randrange
    rows = table("x, y, z", *(f"{draw(5)}, {draw(1 + 4 * (seed > 0))}, {draw(3)}" for _ in range(12)))
    text = rows + "knn_regression(z, k = 3, weights = distance); ask mse()"
    untidied = value(text)
    monkeypatch.setattr(evaluation, "_MOST_TIDIED", 12)
    assert abs(sympy.N(untidied, 40) - sympy.N(value(text), 40)) < 1e-35
    assert abs(sympy.N(sympy.sympify(spell_for_sympy(untidied)) - untidied, 40)) < 1e-35
    assert pickle.loads(pickle.dumps(untidied)) == untidied
    assert untidied.is_Rational == value(text).is_Rational


def test_two_rows_may_be_outliers_together():
    rows = table("x, kind", *(f"{x}, {'a' if x < 10 or x in (30, 31) else 'b'}" for x in range(40)))
    assert "outlier" in rules(rows + "knn(kind, k = 3); ask predict(x = 30.4)")
    assert "outlier" not in rules(rows + "knn(kind, k = 3); ask predict(x = 9.1)")


def test_two_features_may_drown_a_third_together():
    rows = table("pay, debt, age, kind", "9000, 100, 20, a", "100, 8000, 60, b", "5000, 900, 35, b")
    text = " ".join(str(last(rows + "knn(kind, k = 1); ask accuracy()")).split())
    assert "`pay` and `debt` have over 99%" in text


@pytest.mark.parametrize(("k", "is_hopeless"), [(6, False), (7, True)])
def test_a_class_is_hopeless_once_a_rival_must_draw_level(k, is_hopeless):
    rows = table("x, kind", *(f"{x}, {kind}" for x, kind in enumerate("a" * 10 + "bbbc")))
    assert ("`b` has 3 rows" in str(last(rows + f"knn(kind, k = {k}); ask accuracy()"))) == is_hopeless


def test_likely_slips_in_a_table_are_noted():
    assert "`sun.` and `sun` are different" in last(table("sky", "sun", "sun.") + "ask P(sun)").notes[0]
    assert "add `text = note`" in last(NOTES + "naive_bayes(kind); ask P(spam)").notes[0]


@pytest.mark.parametrize(
    "text",
    [
        *(BAYES + f"ask {q}" for q in ("predict(sunny)", "P(sunny | yes)", "P(yes | not hot)", "accuracy()")),
        *(SWAPPED + f"ask {q}" for q in ("predict(3, 7)", "vote(low | 7, 3)", "E(x)")),
    ],
)
def test_steps_are_skipped_where_only_values_are_wanted(text):
    (answer,) = probwork.Session(PROBLEMS, steps=False).run(text)
    assert (answer.value, answer.steps) == (value(text), ())


def test_rows_and_columns_that_are_left_out_are_counted():
    assert last(GAPS + "ask P(yes | x < 5)").notes == ("Left out for having no `go` or `x`: 2 rows.",)
    notes = last(GAPS + "naive_bayes(go); ask P(yes | sun)").notes
    assert notes == ("Left out for having no `go`: 1 row.", "Left out as identifiers: `id`.")


@pytest.mark.parametrize("question", ["P(yes | sunny, rainy)", "P(yes | no, yes)"])
def test_an_impossible_condition_is_undefined(question):
    assert last(f"{BAYES}ask {question}").status == "undefined"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("naive_bayes(Play)", "needs a table"),
        ('data("data/golf.cvs")', "Did you mean `golf.csv`"),
        ("Outlook ~ die\n" + GOLF, "`Outlook` is a column of `golf.csv`, and is already in use"),
        (GOLF + "given sunny\n" + LINE, "There is a table already"),
        (GOLF + "ask predict(sunny)", "needs a model"),
        (GOLF + "naive_bayes(Pley)", "Did you mean `Play`"),
        (GOLF + "naive_bayes(Play, smoothing = -1)", "`smoothing` cannot be -1"),
        (GOLF + "naive_bayes(Play, prior = {yes: 1, maybe: 1})", "not over the classes"),
        (GOLF + "naive_bayes(Play, prior = {yes: 1})", "not over the classes"),
        (GOLF + "naive_bayes(Play, ignore = [Outlook]); ask P(yes | sunny)", "not a feature"),
        (GOLF + "knn(Play, scale = zcore)", "Did you mean `zscore`"),
        (GOLF + "knn(Play); ask accuracy()", "Row 2, column `Outlook` of `golf.csv` holds `sunny`"),
        (BAYES + "ask vote(yes | sunny)", "belongs to `knn`"),
        (BAYES + "ask score(sunny | yes)", "not a class of `Play`"),
        (BAYES + "ask accuracy(folds = 10)", "too few rows to fill 10 folds"),
        (BAYES + "ask accuracy(test = 1.5)", "`test` is a share"),
        (BAYES + "ask best_k(1..3)", "has no k"),
        (LINE + "knn(kind); ask predict(x = 1)", "k is 5, but there are only 4 training rows"),
        (LINE + "knn(kind, k = 1); ask predict(x > 1)", "does not give a feature one value"),
        (LINE + "knn(kind, k = 1, distance = cosine); ask predict(x = 0)", "no direction"),
        (GAPS + "knn(go, k = 1); ask predict(x = 1)", "Row 2, column `x` of the table is empty"),
        (
            table("x, k", "1, a", "1, a", "2, b", "3, b") + "naive_bayes(k); ask predict(x = 1)",
            "`x` has zero variance in class `a`",
        ),
        (
            table("x, k", "1, a", "2, a", "3, b", "4, b", "5O, b") + "naive_bayes(k)",
            "Row 5, column `x` of the table holds `5O`",
        ),
        (PETS.replace("60", "61"), "has the total 61, but its cells add up to 60"),
        (GENES, "`keep_case = true` or"),
        (SWAPPED + "ask predict(3)", "which feature each number is for"),
        (table("x, kind", "cm, -", "1, a", "2, b"), "Row 1 of the table looks like units"),
        (table("size, , kind", "x, y,", "1, 2, a", "2, 3, b"), "a second header: `x` is above numbers"),
        (table("x", "1", "about 2", "3") + "ask E(x)", "Row 2, column `x` of the table holds `about 2`"),
        (table("x", "1", "about 2", "3") + "ask P(x > 1)", "Row 2, column `x` of the table holds `about 2`"),
        ("ask distance([1], [1, 2])", "1 and 2 coordinates"),
    ],
)
def test_errors_name_the_cause(text, message):
    answer = last(text)
    assert (answer.status, message in answer.message) == ("error", True), answer
