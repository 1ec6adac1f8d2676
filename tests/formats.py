"""One parsed split, written again in each format that has mentions with ids."""

import json
from xml.sax.saxutils import escape, quoteattr

import polars as pl


def relations_of(split, document):
    return [gold for gold in split.gold if gold.document == document.id]


def write_brat(split, folder):
    folder.mkdir(exist_ok=True)
    for document in split.documents:
        lines = [f"{m.id}\t{m.type} {m.start} {m.end}\t{m.text}" for m in document.mentions]
        links = [(m, concept) for m in document.mentions for concept in m.concepts]
        lines += [
            f"N{n}\tReference {m.id} {concept}\t{m.text}" for n, (m, concept) in enumerate(links)
        ]
        for number, gold in enumerate(relations_of(split, document)):
            lines.append(f"R{number}\t{gold.label} Arg1:{gold.head} Arg2:{gold.tail}\t")
        (folder / f"{document.id}.txt").write_bytes(document.text.encode())
        (folder / f"{document.id}.ann").write_bytes("\n".join(lines).encode())
    return folder


def bigbio_rows(split):
    return [
        {
            "id": str(number),
            "document_id": document.id,
            "passages": [{"text": [document.text], "offsets": [[0, len(document.text)]]}],
            "entities": [
                {
                    "id": m.id,
                    "type": m.type,
                    "text": [m.text],
                    "offsets": [[m.start, m.end]],
                    "normalized": [{"db_name": "MESH", "db_id": each} for each in m.concepts],
                }
                for m in document.mentions
            ],
            "events": [],
            "relations": [
                {"type": gold.label, "arg1_id": gold.head, "arg2_id": gold.tail}
                for gold in relations_of(split, document)
            ],
        }
        for number, document in enumerate(split.documents)
    ]


def write_jsonl(split, path):
    path.write_text("\n".join(map(json.dumps, bigbio_rows(split))))
    return path


def write_json(split, path):
    path.write_text(json.dumps(bigbio_rows(split), indent=1))
    return path


def write_parquet(split, path):
    pl.from_dicts(bigbio_rows(split), infer_schema_length=None).write_parquet(path)
    return path


def bioc_xml(split, inside="document", in_bytes=False):
    """`inside` is the element that holds the relations. Only `sentence` has sentences."""

    def body(document):
        def offset(place):
            return len(document.text[:place].encode()) if in_bytes else place

        text = f"<offset>0</offset><text>{escape(document.text)}</text>\n" + "".join(
            f"<annotation id='{m.id}'><infon key='type'>{m.type}</infon>"
            f"<infon key='identifier'>{'|'.join(m.concepts)}</infon>"
            f"<location offset='{offset(m.start)}' length='{offset(m.end) - offset(m.start)}'/>"
            f"<text>{escape(m.text)}</text></annotation>\n"
            for m in document.mentions
        )
        relations = "".join(
            f"<relation><infon key='type'>{gold.label}</infon><node refid={quoteattr(gold.tail)} "
            f"role='Arg2'/><node refid={quoteattr(gold.head)} role='Arg1'/></relation>\n"
            for gold in relations_of(split, document)
        )
        sentence = f"<offset>0</offset><sentence>{text}{relations}</sentence>"
        return {
            "document": f"<passage>{text}</passage>{relations}",
            "passage": f"<passage>{text}{relations}</passage>",
            "sentence": f"<passage>{sentence}</passage>",
        }[inside]

    documents = "".join(f"<document><id>{d.id}</id>{body(d)}</document>\n" for d in split.documents)
    return f"<!DOCTYPE collection SYSTEM 'BioC.dtd'><collection>\n{documents}</collection>"


def write_bioc(split, path, **options):
    path.write_text(bioc_xml(split, **options))
    return path
