"""The extract stage: from a document's file to its text."""

import json
from dataclasses import asdict

from humaninv.pipeline import begin, end, extractor_version
from humaninv.store import Stage, Text, Work
from humaninv.tokens import digest
from humaninv_core.extract.isolated import Extractor
from humaninv_core.results import NotScored
from worker.lease import Lease


def extract(extractor: Extractor, lease: Lease) -> Work | None:
    with lease.read() as work:
        file, question = work.document.file, work.document.submission.assignment.question
        assert file
        data, connection_id = file.data, file.connection_id
    version = extractor_version(question)
    try:
        extraction = extractor.extract(data, question)
    except NotScored as refusal:
        with lease.write() as (session, work):
            end(work.document, version, refusal=refusal)
            session.delete(work)
        return None
    excluded = [asdict(exclusion) for exclusion in extraction.excluded]
    text = Text(
        document_id=lease.document_id,
        extractor=version,
        digest=digest(json.dumps([connection_id, extraction.text, excluded])),
        body=extraction.text,
        excluded=excluded,
        seconds=lease.age(),
        notices=list(extraction.notices),
    )
    with lease.write() as (session, work):
        # It is there already if the question has meanwhile been changed back.
        if not session.get(Text, (lease.document_id, version)):
            session.add(text)
        work.extractor = version
        return begin(work, Stage.SCORE)
