"""What the saved model is worth, in words for someone who has never heard of average precision."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from hypper.files import write_text
from hypper.report.names import recipe_name
from hypper.report.sheets import Sheet
from hypper.report.templating import template
from hypper.report.text import wrap
from hypper.report.wording import first_warnings, notes
from hypper.text import printable

WIDTH = 100
_UNUSED = {
    "drop": "Left out, as you asked.",
    "folds": "Used only to decide which rows are held out.",
    "selector": "Left out, as the model did better without.",
}


@dataclass(frozen=True)
class Answer:
    """A dataset's model, told from the `about` of its `model.json` and the reader's notes.

    `folder` is where `hypper predict` finds it.
    """

    name: str
    about: dict[str, Any]
    notes: list[dict[str, Any]]
    folder: str

    @classmethod
    def read(cls, name: str, model: str, notes: list[dict[str, Any]], folder: str) -> Self:
        """Take the figures from the folder of a saved model."""
        return cls(name, json.loads(Path(model, "model.json").read_bytes())["about"], notes, folder)

    @property
    def outcome(self) -> str:
        """What is to be found, such as `returned = yes`."""
        return f"{self.about['target']} = {self.about['label']}"

    @property
    def beats_guessing(self) -> bool:
        """Whether all of the score's interval lies above that of a guess."""
        return bool(self.about["ap_interval"][0] > self.about["base_rate"])

    @property
    def headline(self) -> str:
        """What to expect of the model."""
        if not self.beats_guessing:
            return "The model is not clearly better than guessing."
        if not (gains := self.about["gains"]):
            return "The model is clearly better than guessing."
        return f"Check the top {gains['top']:,} and find about {_count(self._at_top('found'))}."

    @property
    def expectation(self) -> str:
        """The headline's figures, beside those of guessing and of the booster."""
        if not (gains := self.about["gains"]):
            return ""
        top, batch, positives = gains["top"], gains["batch"], gains["positives"]
        rows = (
            f"Of the test file's {batch:,} rows," if self._is_test else f"Of {batch:,} rows, about"
        )
        verb = "has" if _count(positives) == "1" else "have"
        return (
            f"{rows} {_count(positives)} {verb} {self.outcome}. The {top:,} rows that the model "
            f"ranks highest hold about {_count(self._at_top('found'))} of them. Picking at random "
            f"would find {_count(positives * top / batch)}, and a plain booster (an off-the-shelf "
            f"model) {_count(self._at_top('booster'))}."
        )

    @property
    def score(self) -> str:
        """The one score, and how it stands to the others."""
        about, (low, high) = self.about, self.about["ap_interval"]
        ap, booster = about["ap"], about["booster_ap"]
        standing = "ahead of" if ap > booster else "behind"
        standing = f"slightly {standing}" if low <= booster <= high else f"well {standing}"
        standing = "level with" if abs(ap - booster) < 0.01 * ap else standing
        guess = "far better" if low > 2 * about["base_rate"] else "better"
        return (
            f"Its score (average precision) is {_with_interval(about)}, where 1 is perfect. That "
            f"is {guess if self.beats_guessing else 'not clearly better'} than guessing "
            f"({_figure(about['base_rate'])}), and {standing} a plain booster ({_figure(booster)})."
        )

    @property
    def basis(self) -> list[str]:
        """Which rows were scored, and what rows of another kind scored."""
        about = self.about
        others = [
            f"On {self._rows(other)}, it scores {_with_interval(other)}. "
            "The figures here are the more cautious ones."
            for other in about["other_rows"]
        ]
        return [f"This was measured on {self._rows(about)}.", *others]

    @property
    def bars(self) -> list[tuple[str, str, float, list[float] | None]]:
        """The name, label, score and interval of each bar of the picture."""
        keys = {"This model": "ap", "A plain booster": "booster_ap", "Guessing": "base_rate"}
        return [
            (name, _figure(self.about[key]), self.about[key], self.about.get(f"{key}_interval"))
            for name, key in keys.items()
        ]

    @property
    def gains(self) -> Sheet | None:
        """What lists of several lengths find."""
        if not (gains := self.about["gains"]):
            return None
        checked, found = pd.Series(gains["checked"]), pd.Series(gains["found"])
        table = {
            "Check the top": checked.map("{:,}".format),
            "Find about": found.map(_count),
            "Hit rate": (found / checked).map(_share),
            "Share of all cases": (found / gains["positives"]).map(_share),
            "A plain booster": list(map(_count, gains["booster"])),
            "At random": (checked * gains["positives"] / gains["batch"]).map(_count),
        }
        caption = (
            f"For a batch of {gains['batch']:,} rows. For one twice as large, double the counts."
        )
        return Sheet(pd.DataFrame(table), caption)

    @property
    def threshold(self) -> str:
        """Which rows are flagged, and how many of the flags are right."""
        about, aim = self.about, self.about["threshold_aim"]
        if about["threshold"] is None:
            return "With more than two classes, each row is given its likeliest one."
        precision, recall = about["at_threshold"]["precision"], about["at_threshold"]["recall"]
        why = "which balances misses and false alarms"
        if aim["precision"]:
            why = f"so that at least {100 * aim['precision']:g}% of the flags are right"
        elif aim["miss_cost"]:
            why = f"which is cheapest if a miss costs {aim['miss_cost']:g} false alarms"
        rule = f"A row is flagged from a risk of {_share(about['threshold'])} up, {why}."
        if not recall:
            return f"{rule} Expect it to catch next to nothing."
        hedge = "at least" if aim["precision"] and not self._is_test else "about"
        return (
            f"{rule} Expect {hedge} {_share(precision)} of the flags to be right (precision), and "
            f"them to catch about {_share(recall)} of all cases (recall)."
        )

    @property
    def rules(self) -> Sheet:
        """The values and combinations with the most cases."""
        rules = pd.DataFrame(self.about["rules"], columns=["rule", "rows", "rate"])
        usual = self.about["training_rate"]
        table = {
            "Where": rules["rule"],
            "Rows": rules["rows"],
            "Rate": rules["rate"].map(_share),
            "Times the usual": (rules["rate"] / usual).map("{:.1f}".format),
        }
        caption = (
            f"Counted in the {self.about['training_rows']:,} training rows, of which "
            f"{_share(usual)} have {self.outcome}. The rules were picked on these rows, so expect "
            "somewhat lower rates on new ones. They show what goes together, not what causes what."
        )
        return Sheet(pd.DataFrame(table), caption)

    @property
    def left_out(self) -> list[str]:
        """What was left out or looked odd, with the reasons."""
        unused = self.about["unused_columns"].items()
        chosen = [f"{', '.join(names)}: {_UNUSED[cause]}" for cause, names in unused if names]
        return chosen + notes({"notes": self.notes}, "warning")

    @property
    def remarks(self) -> list[str]:
        """What else the reader decided."""
        return notes({"notes": self.notes}, "info")

    @property
    def test_warnings(self) -> list[str]:
        """What was odd about the test file."""
        found = first_warnings({"notes": self.about.get("test_notes", [])})
        return [f"In {self.about['test_file']}, {text}" for text in found]

    @property
    def recipe(self) -> str:
        """What was saved."""
        return recipe_name(*(self.about[key] for key in ("scenario", "classifier", "method")))

    @property
    def command(self) -> str:
        """The command that lists the riskiest new rows."""
        top = (self.about["gains"] or {}).get("top")
        flags = (f" --top {top}" if top else "") + " --reasons 3" * self.about["explains"]
        return f"hypper predict {shlex.quote(self.folder)} new.csv --out scored.csv{flags}"

    def text(self) -> str:
        """The answer for a terminal."""
        warnings = [f"Warning: {text}" for text in self.test_warnings]
        parts = [self.expectation, " ".join([self.score, *self.basis]), self.threshold, *warnings]
        body = [wrap(part, WIDTH - 2) for part in filter(None, parts)]
        lines = [f"{printable(self.name)}: {self.headline}", *body, "To score new rows:"]
        return "\n".join([*lines, f"  {printable(self.command)}"]).replace("\n", "\n  ")

    @property
    def _is_test(self) -> bool:
        return bool(self.about["measured_on"] == "test")

    def _at_top(self, key: str) -> float:
        gains = self.about["gains"]
        return gains[key][gains["checked"].index(gains["top"])]

    def _rows(self, scores: dict[str, Any]) -> str:
        columns = self.about["split_columns"]
        which = {
            "held_out": "that the model had not seen",
            "groups": f"whose {columns.get('groups')} the model had not seen",
            "new": f"whose {columns.get('entities')} was new to the model",
            "known": f"whose {columns.get('entities')} the model already knew",
            "test": f"of {self.about.get('test_file')}, on which nothing was fitted or chosen",
        }[scores["measured_on"]]
        if scores["later_rows"]:
            which += f", all later by {columns['times']} than those it learnt from"
        return f"{scores['rows']:,} rows {which}"


def answers_text(answers: list[Answer]) -> str:
    """Return the answers for a terminal, each followed by an empty line."""
    return "".join(f"{answer.text()}\n\n" for answer in answers)


def write_answer_page(answers: list[Answer], path: str | Path) -> None:
    """Write the page of some models that have not been compared with other methods."""
    page = template("hypper.report", "answer.html")
    write_text(path, page.render(answers=answers, names=[answer.name for answer in answers]))


def _with_interval(scores: dict[str, Any]) -> str:
    low, high = map(_figure, scores["ap_interval"])
    return f"{_figure(scores['ap'])} (likely {low} to {high})"


def _figure(score: float) -> str:
    return f"{score:.3f}" if score >= 0.01 else f"{score:.5f}"


def _count(rows: float) -> str:
    return f"{rows:,.0f}" if rows >= 2 else f"{rows:.1f}".removesuffix(".0")


def _share(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"
