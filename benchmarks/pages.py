"""Times the pages over a large database: python benchmarks/pages.py [DOCUMENTS]

It uses a temporary data folder. HUMANINV_DATABASE_URL is passed on, so point it only at an empty
database that you can throw away.
"""

import statistics
import sys
import tempfile
import time

from school import add_class, essay, marks
from sqlalchemy import event, select, text

from humaninv import people
from humaninv.schema import migrate
from humaninv.settings import Settings
from humaninv.store import Course, Person
from webhook.app import create_app

CLASS, THESIS_WORDS, REPEATS = 1000, 50_000, 7


def fill(database, documents):
    """Assignment 1 has 1,000 students, and assignment 2 has ten. Returns two documents' ids."""
    usual, thesis = essay(1000), essay(THESIS_WORDS)
    short = add_class(database, "measured", "large", [usual] * CLASS, marks(usual))
    add_class(database, "measured", "small", [usual] * 10, marks(usual))
    long = add_class(database, "measured", "thesis", [thesis], marks(thesis))
    # The rest are short, to fill quickly. No measured page reads their text.
    filler = essay(50)
    for number in range(documents // CLASS - 1):
        add_class(database, f"other-{number // 5}", str(number), [filler] * CLASS, marks(filler))
    if database.engine.dialect.name == "postgresql":
        with database.write() as session:
            session.execute(text("ANALYZE"))  # as autovacuum does within a minute
    return short, long


def instructor(app, database):
    with database.write() as session:
        course = session.scalars(select(Course).filter_by(external_id="measured")).one()
        session.add(person := Person(connection_id=course.connection_id, external_id="teacher"))
        session.flush()
        people.teach(session, person, course, None)
        link = people.sign_in_link(session, person, "")
    browser = app.test_client()
    browser.get(link)
    return browser


def measure(documents, settings):
    migrate(settings)
    app = create_app(settings)
    database = app.extensions["humaninv"].database
    short, long = fill(database, documents)
    browser, statements = instructor(app, database), []
    event.listen(database.engine, "before_execute", lambda *_: statements.append(None))
    print(f"| {documents:,} stored documents, {database.engine.dialect.name} | median | queries |")
    print("| --- | --- | --- |")
    for name, url in {
        "Assignment page, 10 students": "/assignments/2",
        "Assignment page, 1,000 students": "/assignments/1",
        "The same, searched and sorted": "/assignments/1?q=eleve+9&sort=-student",
        "Its threshold preview": "/assignments/1/threshold?bst=0.35",
        "Its CSV": "/assignments/1/report.csv",
        "Report, 1,000 words": f"/documents/{short}",
        "Report, 50,000 words": f"/documents/{long}",
        "PDF, 1,000 words": f"/documents/{short}/report.pdf",
    }.items():
        times = []
        for _ in range(REPEATS):
            statements.clear()
            start = time.perf_counter()
            response = browser.get(url)
            times.append(time.perf_counter() - start)
            assert response.status_code == 200, url
        print(f"| {name} | {statistics.median(times) * 1000:.0f} ms | {len(statements)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(int(sys.argv[1]) if sys.argv[1:] else 100_000, Settings(data_dir=folder))
