"""Grading a class, against math-verify on the same answers."""

import csv
import random
import tempfile
from fractions import Fraction
from math import comb
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import PROBWORK, Row, Timing, process, timed
from probwork.exact import read_number
from probwork.teaching.key import Key

QUESTIONS = VARIANTS = 20
# math-verify takes minutes over a whole class, so it is timed on this many students and scaled up.
PEER_STUDENTS = 100


class Problem(NamedTuple):
    text: str
    top: Fraction
    rest: Fraction

    @property
    def value(self):
        return self.top / (self.top + self.rest)


def screening(dice):
    prior, hit, false_alarm = (Fraction(dice.randint(*ends), 100) for ends in ((1, 40), (70, 99), (1, 30)))
    text = f"P(D) = {prior}; P(pos | D) = {hit}; P(pos | not D) = {false_alarm}\nask P(D | pos)"
    return Problem(text, prior * hit, (1 - prior) * false_alarm)


def marbles(dice):
    red, green, drawn = dice.randint(4, 12), dice.randint(2, 12), dice.randint(2, 3)
    text = f"m ~ draw({drawn}, {{red: {red}, green: {green}}})\nask P(all(m is red))"
    return Problem(text, Fraction(comb(red, drawn)), Fraction(comb(red + green, drawn) - comb(red, drawn)))


def either(dice):
    a, b, both = (Fraction(dice.randint(*ends), 100) for ends in ((20, 50), (20, 50), (1, 19)))
    return Problem(
        f"P(A) = {a}; P(B) = {b}; P(A and B) = {both}\nask P(A or B)", a + b - both, 1 - a - b + both
    )


def typed(problem, dice):
    """Seven answers in ten are right. The wrong ones are mostly unlike each other, which is the slow case."""
    top = problem.top if dice.random() < 0.7 else problem.top * Fraction(dice.randint(1, 999), 500)
    value = top / (top + problem.rest)
    fraction, scale = f"{value.numerator}/{value.denominator}", dice.randint(2, 9)
    forms = [
        fraction,
        fraction,
        f"{value.numerator * scale}/{value.denominator * scale}",
        f"{float(value):.{dice.randint(2, 5)}f}",
        f"{float(value):.{dice.randint(2, 5)}f}",
        f"{float(100 * value):.{dice.randint(0, 2)}f}%",
        f"{float(value):.3f}".replace(".", ","),
        f"x = {fraction}",
        rf"\frac{{{value.numerator}}}{{{value.denominator}}}",
        f"{float(top):.4g} / ({float(top):.4g} + {float(problem.rest):.4g}) = {float(value):.3f}",
    ]
    return dice.choice(forms)


def write_class(folder, problems, students, dice):
    answers = [[typed(problem, dice) for problem in problems] for _ in range(students)]
    with (path := folder / f"class{students}.csv").open("w", newline="", encoding="utf-8") as file:
        sheet = csv.writer(file)
        sheet.writerow(["Name", *(f"Q{number}" for number in range(1, len(problems) + 1))])
        sheet.writerows([f"Student {number}", *row] for number, row in enumerate(answers, 1))
    return path, answers


def varied(number):
    """A problem in two parts, and its answers as functions of its values."""
    if number % 2:
        text = (
            "vary p in [1%, 2%, 4%, 5%, 8%]\nvary s in [0.8, 0.85, 0.9, 0.95]\n"
            "> The rate is {p}, and the test finds {s}.\n"
            f"P(D) = p; P(pos | D) = s; P(pos | not D) = {number}%\n"
            "part a\nask P(pos) [2 marks]\npart b\nask P(D | pos) [3 marks, within 0.001]"
        )
        return text, lambda p, s: (p * s + (1 - p) * Fraction(number, 100), p * s)
    text = (
        f"vary r in 3..7\nvary g in {number}..{number + 3}\n> A bag holds {{r}} red and {{g}} green marbles.\n"
        "m ~ draw(2, {red: r, green: g})\npart a\nask P(any(m is red))\npart b\nask P(all(m is red) | any(m is red))"
    )
    return text, lambda r, g: (
        1 - g * (g - 1) / ((r + g) * (r + g - 1)),
        r * (r - 1) / ((r + g) * (r + g - 1)),
    )


def write_varied_class(folder, students, dice):
    """Each problem asks for some evidence, and then for a chance given it."""
    problems = [varied(number) for number in range(1, QUESTIONS // 2 + 1)]
    text = "".join(f"problem {n}\n{each}\n" for n, (each, _) in enumerate(problems, 1))
    (folder / "varied.prob").write_text(text, "utf-8")
    key, papers = Key(text), {}
    for variant in range(1, VARIANTS + 1):
        papers[variant] = []
        for outline, (_, answers) in zip(key.outlines, problems, strict=True):
            evidence, joint = answers(
                *(Fraction(read_number(each)) for each in outline.values(variant).values())
            )
            papers[variant] += [Problem("", evidence, 1 - evidence), Problem("", joint, evidence - joint)]
    with (path := folder / f"varied{students}.csv").open("w", newline="", encoding="utf-8") as file:
        sheet = csv.writer(file)
        sheet.writerow(["Name", "Variant", *(f"Q{id}" for outline in key.outlines for id in outline.ids)])
        for number in range(students):
            variant = number % VARIANTS + 1
            sheet.writerow([f"Student {number}", variant, *(typed(each, dice) for each in papers[variant])])
    return folder / "varied.prob", path


def in_variants(folder, dice):
    def graded(students, outputs=("-o", folder / "marks.csv")):
        files = write_varied_class(folder, students, dice)
        return process(PROBWORK, "grade", *files, "--follow-through", *outputs)

    thousand = graded(1_000)
    job = f"1,000 students × {QUESTIONS} questions in {VARIANTS} variants, with follow-through"
    yield Row(job, "probwork grade", thousand, within=5)
    (folder / "export.csv").write_text("Student,Marks\n" + "".join(f"Student {n},\n" for n in range(1_000)))
    gradebook = ("--gradebook", folder / "export.csv", "--column", "Marks", "-o", folder / "filled.csv")
    for name, outputs in {
        "a workbook": ("-o", folder / "marks.xlsx"),
        "feedback": ("--feedback", folder / "feedback"),
        "a gradebook": gradebook,
    }.items():
        yield Row(f"the same, with {name}", "probwork grade", graded(1_000, outputs), within=5)
    job = f"10,000 students in {VARIANTS} variants, within ten times 1,000"
    yield Row(job, "probwork grade", graded(10_000), within=round(10 * thousand.seconds, 1))


def math_verify(problems, answers):
    """Its import and the parsing of the key are not counted."""
    from math_verify import parse, verify

    key = [parse(f"${problem.value}$") for problem in problems]

    def mark():
        for row in answers[:PEER_STUDENTS]:
            for right, text in zip(key, row, strict=True):
                verify(right, parse(f"${text}$" if "\\" in text else text))

    return Timing(timed(mark, runs=1).seconds * len(answers) / PEER_STUDENTS)


def measure():
    dice = random.Random()
    problems = [dice.choice((screening, marbles, either))(dice) for _ in range(QUESTIONS)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        key = folder / "key.prob"
        key.write_text("".join(f"problem {n}\n{each.text}\n" for n, each in enumerate(problems, 1)), "utf-8")

        def graded(sheet, ending="csv"):
            return process(PROBWORK, "grade", key, sheet, "-o", folder / f"marks.{ending}")

        sheet, answers = write_class(folder, problems, 1_000, dice)
        thousand, job = graded(sheet), f"1,000 students × {QUESTIONS} questions"
        yield Row(job, "probwork grade", thousand, within=5)
        yield Row(job, "probwork grade", thousand, "math-verify", math_verify(problems, answers), speedup=10)
        yield Row(f"{job}, marks as xlsx", "probwork grade", graded(sheet, "xlsx"), within=5)
        larger = graded(write_class(folder, problems, 10_000, dice)[0])
        job = "10,000 students, within ten times 1,000"
        yield Row(job, "probwork grade", larger, within=round(10 * thousand.seconds, 1))
        yield from in_variants(folder, dice)
        (folder / "one.txt").write_text("".join(f"{n}: {a}\n" for n, a in enumerate(answers[0], 1)), "utf-8")
        one = process(PROBWORK, "check", key, folder / "one.txt", statuses=(0, 1))
        yield Row(f"one student, {QUESTIONS} questions", "probwork check", one)
