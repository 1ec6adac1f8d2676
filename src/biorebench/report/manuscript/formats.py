"""A table as TSV, Markdown and LaTeX. In each, users' text stays text."""

import re
from collections.abc import Iterable
from itertools import accumulate, chain, repeat

from pylatexenc.latexencode import RULE_REGEX, UnicodeToLatexConversionRule, UnicodeToLatexEncoder
from tabulate import tabulate

from biorebench.report.manuscript.table import Line, Shown, Table
from biorebench.report.tsv import as_tsv

# A float cannot break, so a longer table goes on in another.
_LINES_A_PAGE = 36
_LATEX = UnicodeToLatexEncoder(
    conversion_rules=[
        UnicodeToLatexConversionRule(
            RULE_REGEX,
            [
                (re.compile(pattern), replacement)
                for pattern, replacement in (
                    (r"\|", r"\\textbar"),
                    # After the end of a row, these would be read as its options.
                    (r"[\[\]*]", r"{\g<0>}"),
                    # Two of these, or one before a backtick, would be joined into another sign.
                    (r"-(?=-)|[!?](?=`)", r"\g<0>{}"),
                )
            ],
        ),
        "defaults",
    ],
    unknown_char_policy="unihex",
    unknown_char_warning=False,
)


def _flat_header(table: Table) -> list[str]:
    return [f"{column.group} {column.title}".strip() for column in table.columns]


def tsv(table: Table) -> str:
    first = [table.section] if table.section else []
    rows = (map(line.get, [*first, *table.keys]) for line in table.lines)
    notes = ["; ".join(table.notes)] if table.notes else []
    return as_tsv(
        [*first, *_flat_header(table), *["Notes"] * len(notes)],
        (
            [*(each.value if isinstance(each, Shown) else each for each in row), *beside]
            for row, beside in zip(rows, chain([notes], repeat([""] * len(notes))), strict=False)
        ),
    )


def markdown_text(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+.)]) ", r"\1\\\2 ", text)  # which would begin a list


def markdown(table: Table) -> str:
    rows = []
    for heading, its in table.sections():
        rows += (
            [[f"**{markdown_text(heading)}**", *[""] * (len(table.keys) - 1)]] if heading else []
        )
        rows += [list(map(markdown_text, row)) for row in its]
    grid = tabulate(
        rows,
        list(map(markdown_text, _flat_header(table))),
        "pipe",
        disable_numparse=True,
        colalign=["right" if column.is_numeric else "left" for column in table.columns],
    )
    caption = f"**{markdown_text(table.title)}.** {markdown_text(table.caption)}"
    return "\n\n".join([caption, grid, *map(markdown_text, table.notes)]) + "\n"


def _tex(text: str) -> str:
    return str(_LATEX.unicode_to_latex(" ".join(text.split())))


def _tex_row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _tex_head(table: Table) -> list[str]:
    titles = _tex_row(_tex(column.title) for column in table.columns)
    if not table.groups:
        return [titles]
    ends = accumulate(span for _, span in table.groups)
    return [
        _tex_row(rf"\multicolumn{{{span}}}{{c}}{{{_tex(name)}}}" for name, span in table.groups),
        "".join(
            rf"\cmidrule(lr){{{end - span + 1}-{end}}}"
            for (name, span), end in zip(table.groups, ends, strict=True)
            if name
        ),
        titles,
    ]


def _tex_float(table: Table, lines: list[Line], caption: str, notes: Iterable[str]) -> str:
    body = []
    for heading, rows in table.sections(lines):
        body.append(r"\midrule")
        if heading:
            body.append(rf"\multicolumn{{{len(table.keys)}}}{{l}}{{\emph{{{_tex(heading)}}}}} \\")
        body += [_tex_row(map(_tex, row)) for row in rows]
    alignment = "".join("r" if column.is_numeric else "l" for column in table.columns)
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"\centering\small",
            rf"{caption}\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            *_tex_head(table),
            *body,
            r"\bottomrule",
            r"\end{tabular}}",
            *(rf"\par\smallskip{{\raggedright\footnotesize {_tex(note)}\par}}" for note in notes),
            r"\end{table}",
        ]
    )


def latex(table: Table) -> str:
    starts = range(0, len(table.lines), _LINES_A_PAGE)
    title = _tex(table.title)
    first = rf"\caption[{title}]{{{title}. {_tex(table.caption)}}}\label{{tab:{table.name}}}"
    floats = (
        _tex_float(
            table,
            table.lines[start : start + _LINES_A_PAGE],
            rf"{title}, continued\par" if start else first,
            table.notes if start == starts[-1] else (),
        )
        for start in starts
    )
    return "\n".join([r"% Needs \usepackage{booktabs,graphicx}", *floats, ""])


FORMATS = {"tsv": tsv, "md": markdown, "tex": latex}
