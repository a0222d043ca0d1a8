from random import Random

from humaninv_core.labeling.corpus import Row
from humaninv_core.manifest import Labeller
from tests.service import GENERATED, HUMAN


def labelled(kind, text):
    from humaninv_core.labeling.labels import label_row

    return label_row(Row(id=text[:9], kind=kind, text=text), Labeller(), matcher=None)


def test_a_stitched_text_opens_with_the_person_nearest_in_topic_and_changes_author_once():
    from humaninv_core.training.splices import stitched

    generated, far = labelled("generated", GENERATED), labelled("human", HUMAN)
    near = labelled("human", f"I quote. {GENERATED}")
    sample = stitched(generated, [far, near], Random(0))

    machine = sample.labels[:, 2].tolist()
    join = machine.index(1)
    assert machine == sorted(machine)
    assert 0 < join < len(machine)
    assert sample.words[:join] == near.words[:join]
    assert sample.words[join:] == generated.words[join - len(machine) :]
    assert stitched(generated, [], Random(0)) is None
