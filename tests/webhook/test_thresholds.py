import pytest

from humaninv.store import Action, Assignment, AuditEvent, KnownModel, Role, Score, Work
from tests.classroom import (
    ASSIGNMENT,
    INCONCLUSIVE,
    MEETS,
    RATES,
    REVIEW,
    page,
    post,
    scored,
    words,
)
from tests.configurations import embedded_only

PAGE = "/assignments/1/threshold"


@pytest.fixture
def browser(service):
    with service.database.write() as session:
        session.add(KnownModel(version="old", error_rates=RATES.model_dump()))
    for number, figures in enumerate([MEETS, MEETS, INCONCLUSIVE, REVIEW]):
        scored(service, figures, student=str(number))
    return service.browser(Role.ADMIN)


def counts(found):
    return [int(count) for count in found.xpath("//*[contains(@class, 'tally')]//b/text()")]


@embedded_only
def test_a_preview_shows_the_verdicts_and_the_error_rate_and_changes_nothing(service, browser):
    [link] = page(browser, PAGE).xpath("//a[contains(., 'AI for proofreading only')]/@href")
    found = page(browser, link)
    assert counts(found) == [2, 0, 2]
    assert "at most 9.0% of wholly human texts (90 of 1,000)" in words(found)
    assert counts(page(browser, f"{PAGE}?bst=0,3")) == [1, 0, 3]
    assert service.api.get(f"{ASSIGNMENT}/policy/preview?bst=0.3").json == {
        "bst": 0.3,
        "verdicts": {"review": 1, "inconclusive": 0, "meets": 3},
        "error_rate": {"rate": 0.002, "human_texts": 1000},
    }
    assert counts(page(browser, "/assignments/1")) == [1, 1, 2]


def test_a_change_applies_at_once_with_no_inference_and_is_recorded(service, browser):
    form = page(browser, f"{PAGE}?bst=0").get_element_by_id("preview").forms[0]
    for _ in ("a click", "a second click"):
        assert browser.post(form.action, data=dict(form.fields)).status_code == 303
    assert counts(page(browser, "/assignments/1")) == [0, 0, 4]
    assert (service.count(Work), service.count(Score)) == (0, 4)
    [event] = service.rows(AuditEvent, action=Action.THRESHOLD)
    assert (event.actor, event.detail) == ("0", {"before": None, "after": 0})
    assert f"from inherited to 0.000, {event.at.day} " in words(page(browser, PAGE))


def test_a_course_overrides_its_site_and_an_assignment_its_course(service, browser):
    scored(service, assignment="b")
    for url, fields, expected in [
        ("/connections/1", {"bst": "0.2"}, [0.2, 0.2]),
        ("/courses/1", {"bst": "0.3"}, [0.3, 0.3]),
        ("/assignments/1", {"bst": "0.4"}, [0.4, 0.3]),
        ("/courses/1", {"inherit": "yes"}, [0.4, 0.2]),
    ]:
        post(browser, f"{url}/threshold", **fields)
        [course] = service.api.get("/api/v1/courses").json
        assert [each["bst"] for each in course["assignments"]] == expected
    # The assignment with a threshold of its own would not be moved by its course's.
    assert counts(page(browser, "/courses/1/threshold")) == [0, 0, 1]
    assert service.api.delete(f"{ASSIGNMENT}/policy").json == {"bst": 0.2}
    service.api.put("/api/v1/courses/c/policy", json={"bst": 0.6})
    assert service.api.delete("/api/v1/policy").json == {"bst": 0.5}
    assert service.api.get(f"{ASSIGNMENT}/policy").json == {"bst": 0.6}


@embedded_only
def test_a_value_out_of_range_is_refused_clearly(service, browser):
    for bad in ["1", "-0.01", "70", "nan", "inf", "", "half"]:
        for response in (post(browser, PAGE, bst=bad), browser.get(f"{PAGE}?bst={bad}")):
            assert response.status_code == 400
            assert "at least 0 and under 1" in response.text.partition('id="effect"')[2]
            assert 'id="save"' not in response.text
    refusal = service.api.put("/api/v1/policy", json={"bst": 1})
    assert (refusal.status_code, "under 1" in refusal.text) == (422, True)
    assert service.rows(Assignment)[0].effective_bst == 0.5
