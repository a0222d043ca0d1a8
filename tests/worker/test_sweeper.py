from sqlalchemy import update

from humaninv.broker import celery_app, queue_name
from humaninv.store import Lane, Stage, Work
from worker import sweeper


def depth(service, lane=Lane.LIVE):
    return service.broker.depth(Stage.EXTRACT, lane)


def lose_messages(service):
    with celery_app(service.settings).connection() as connection:
        connection.default_channel.queue_purge(queue_name(Stage.EXTRACT, Lane.LIVE))


def test_a_long_queue_gets_no_copies(service):
    for student in range(5):
        service.submit(text="x", student=student)
    for _ in range(3):
        service.sweep(after_seconds=600)
    assert depth(service) == 5


def test_lost_messages_are_sent_again_even_behind_new_ones(service):
    lost = service.document_id(service.submit(text="x"))
    service.sweep(after_seconds=60)
    lose_messages(service)
    service.submit(text="x", student="later")
    service.sweep(after_seconds=10)
    assert depth(service) == 2
    assert max(service.rows(Work), key=lambda work: work.sent_at).document_id == lost


def test_bulk_work_is_fed_in_slowly_and_waits_for_live_work(service, monkeypatch):
    monkeypatch.setitem(sweeper.DEPTH, Lane.BULK, 2)
    for student in range(5):
        service.submit(text="x", student=student)
    lose_messages(service)
    with service.database.write() as session:
        session.execute(update(Work).values(lane=Lane.BULK, sent_at=None))
    live = service.document_id(service.submit(text="", student="live"))
    service.sweep(after_seconds=10)
    assert depth(service, Lane.BULK) == 0
    service.perform(Stage.EXTRACT, live)
    service.sweep()
    service.sweep(after_seconds=10)
    assert depth(service, Lane.BULK) == 2
