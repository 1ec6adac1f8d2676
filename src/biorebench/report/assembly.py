"""The job that makes a study's figures, error pages and summary, and all that its report holds."""

from pathlib import Path

from biorebench.report.comparisons import compare_cells
from biorebench.report.errors import error_page
from biorebench.report.figures.contents import draw_figures
from biorebench.report.findings import Findings
from biorebench.report.html import render
from biorebench.report.items import Item, data_items, figure_item, table_item
from biorebench.report.manuscript.contents import SCORES, tables_by_category
from biorebench.report.methods import methods_section
from biorebench.report.summary import Section, as_markdown, summarize
from biorebench.storage.files import write_bytes, write_json

_ERRORS_ARE = (
    "False positives and negatives on the test split, with their arguments marked in the text, "
    "and the pairs that a cell fixed or broke."
)


def write_report(findings: Findings, folder: Path) -> list[Section]:
    """Returns the summary."""
    comparisons = compare_cells(findings)
    tables = tables_by_category(findings, comparisons)
    items = [table_item(table, category) for category, its in tables.items() for table in its]
    items += data_items(findings)
    for name in ("figures", "errors"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    pictures = {}
    for plot, files in draw_figures(findings, comparisons):
        pictures[plot.name] = {"caption": plot.caption, "png": files["png"]}
        items.append(figure_item(plot, files))
        for suffix, content in files.items():
            write_bytes(folder / f"figures/{plot.name}.{suffix}", content)
    for corpus in findings.corpora:
        page = error_page(findings, corpus, comparisons)
        write_bytes(folder / f"errors/{corpus}.html", page)
        # By name: Snakemake would read braces in a title as wildcards.
        items.append(Item(f"errors-{corpus}.html", page, "Errors", {"corpus": corpus}, _ERRORS_ARE))

    title = f"Study {findings.config['study']}"
    summary, methods = summarize(findings, comparisons), methods_section(findings)
    write_bytes(folder / "summary.md", as_markdown(title, [*summary, methods]).encode())
    opening = render(
        "opening.html",
        title=title,
        summary=summary,
        table=next(iter(tables[SCORES]), None),
        picture=pictures.get("differences"),
        methods=methods,
    )
    _write_contents(folder / "report", opening, [item.fitted() for item in items])
    return summary


def _write_contents(folder: Path, opening: bytes, items: list[Item]) -> None:
    """As workflow/rules/contents.smk reads them."""
    write_bytes(folder / "opening.html", opening)
    for item in items:
        write_bytes(folder / "items" / item.file, item.content)
        write_bytes(folder / "captions" / item.file, render("caption.html", caption=item.caption))
    contents = {item.file: {"category": item.category, "labels": item.labels} for item in items}
    write_json(folder / "contents.json", contents)
