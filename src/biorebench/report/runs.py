"""The table of every training."""

from biorebench.report.findings import Findings
from biorebench.report.results import Result, Row
from biorebench.report.scores import MARKS
from biorebench.study.grid import SETTING_NAMES
from biorebench.study.jobs import Cell
from biorebench.training.orders import WITH_VALIDATION

_COSTS = ("train_seconds", "train_instances", "predict_seconds", "peak_memory_mb")
_OUTCOME = ("status", "validation_f1", "best_epoch")


def run_columns(results: list[Result]) -> list[str]:
    names = (*SETTING_NAMES, WITH_VALIDATION)
    settings = [name for name in names if any(name in each.settings for each in results)]
    return [
        *Cell._fields,
        "seed",
        *settings,
        *(["documents"] if any(each.documents for each in results) else []),
        *_OUTCOME,
        "epochs_trained",
        *(["threshold"] if any("threshold" in each.trial for each in results) else []),
        "selected",
        "test_f1",
        *_COSTS,
        "folder",
        *MARKS,
    ]


def run_rows(findings: Findings) -> list[Row]:
    return [
        {
            **result.cell._asdict(),
            "seed": result.seed,
            # As text, since two decimals would make every learning rate 0.00.
            **{
                name: str(value) if isinstance(value, float) else value
                for name, value in result.settings.items()
            },
            **{key: result.record[key] for key in _OUTCOME},
            "documents": result.documents,
            "epochs_trained": len(result.record["curve"]),
            "threshold": result.trial.get("threshold"),
            "selected": result.selected,
            # Shown for the chosen setting alone, so that nobody picks one by its test score.
            "test_f1": result.test["f1"] if result.test else None,
            **{key: result.record[key] for key in _COSTS},
            "folder": result.folder.path.as_posix(),
            **findings.cells[result.cell].marks,
        }
        for result in findings.results
    ]
