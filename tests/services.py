"""PubTator3, UniProt and PubChem as their documents describe them, for `loopback.serving`."""

import json
from urllib.parse import parse_qs, urlsplit

from loopback import Reply


def _json(value, status=200, **headers):
    return Reply(json.dumps(value).encode(), status, headers)


def after(failures, service):
    """The service, but for its first replies. None lets one request through."""
    left = list(failures)
    return lambda path, body: (left.pop(0) if left else None) or service(path, body)


def pubtator3(abstracts):
    """`abstracts` gives each PMID's annotations as (start, text, type, identifier)."""
    return pubtator3_of(
        {"id": pmid, "passages": [_passage([]), _passage(its)]} for pmid, its in abstracts.items()
    )


def annotations_in(text, type):
    """Of a PubTator text, as `pubtator3` takes them."""
    found = {}
    for row in (line.split("\t") for line in text.splitlines() if f"\t{type}\t" in line):
        found.setdefault(row[0], []).append((int(row[1]), *row[3:]))
    return found


def pubtator3_of(documents):
    """Of whole BioC documents."""
    known = {each["id"]: {**each, "pmid": int(each["id"])} for each in documents}

    def answer(path, _):
        address = urlsplit(path)
        pmids = parse_qs(address.query)["pmids"][0].split(",")
        if address.path != "/publications/export/biocjson" or len(pmids) > 100:
            return _json({"detail": "Bad request"}, 400)
        documents = [known[pmid] for pmid in pmids if pmid in known]
        if not documents:
            return _json({"detail": "Could not retrieve publications"}, 400)
        return _json({"PubTator3": documents})

    return answer


def _passage(annotations):
    return {
        "annotations": [
            {
                "text": text,
                "locations": [{"offset": start, "length": len(text)}],
                "infons": {"type": kind, "identifier": identifier, "normalized_id": None},
            }
            for start, text, kind, identifier in annotations
        ]
    }


class UniProt:
    def __init__(self, genes, statuses=("NEW", "RUNNING")):
        self.genes, self.statuses, self.jobs, self.url = genes, statuses, [], None

    def __call__(self, path, body):
        address = urlsplit(path)
        if address.path == "/idmapping/run":
            form = {key: value[0] for key, value in parse_qs(body).items()}
            if (form["from"], form["to"]) != ("UniProtKB_AC-ID", "GeneID"):
                return _json({"url": path, "messages": ["Invalid request"]}, 400)
            self.jobs.append((form["ids"].split(","), list(self.statuses)))
            return _json({"jobId": f"job{len(self.jobs) - 1}"})
        _, _, step, job = address.path.split("/")
        ids, statuses = self.jobs[int(job.removeprefix("job"))]
        if step == "status":
            if statuses:
                return _json({"jobStatus": statuses.pop(0)})
            return _json({"jobStatus": "FINISHED"}, 303, Location=f"/idmapping/results/{job}")
        query = {key: int(value[0]) for key, value in parse_qs(address.query).items()}
        start, size = query.get("cursor", 0), min(500, query.get("size", 25))
        rows = [{"from": each, "to": gene} for each in ids for gene in self.genes.get(each, ())]
        page = {"results": rows[start : start + size]}
        if failed := [each for each in ids if each not in self.genes]:
            page["failedIds"] = failed
        headers = {"X-UniProt-Release": "2026_04"}
        if start + size < len(rows):
            headers["Link"] = (
                f'<{self.url}{address.path}?cursor={start + size}&size={size}>; rel="next"'
            )
        return _json(page, **headers)


def pubchem(smiles, colour="Green", invalid=()):
    def answer(path, _):
        _, _, _, cids, _, name, _ = path.split("/")
        cids = cids.split(",")
        if set(cids) & set(invalid):
            return _json({"Fault": {"Code": "PUGREST.NotFound", "Message": "No records"}}, 404)
        rows = [{"CID": int(cid), **({name: smiles[cid]} if cid in smiles else {})} for cid in cids]
        control = f"Request Count status: Green (0%), Service status: {colour} (33%)"
        return _json({"PropertyTable": {"Properties": rows}}, **{"X-Throttling-Control": control})

    return answer
