import pytest

from tests.console.browser import photos
from tests.support.data import clip, orl, orl_images, scene


def newest_review(server, client):
    return server.http.get("/audit", params={"gallery": client.gallery, "action": "review"}).json()["items"][0]


def test_a_clip_gives_one_answer_a_person_drawn_against_the_threshold(server, staff, open_console, expect):
    frames = [scene((orl_images(2)[7], 30 + step, 60, 140), (orl_images(30)[0], 290, 60, 140)) for step in range(12)]
    console = open_console(server, staff.gallery)
    console.visit("Identify")
    with console.page.expect_response("**/identify") as response:
        console.drop({"door.mp4": clip(frames)})
    cards = console.page.get_by_role("article")
    expect(cards).to_have_count(2)
    results = response.value.json()["results"]
    assert {result["subject"] for result in results} == {"p2", None}

    for card, result in zip(cards.all(), results, strict=True):
        expect(card.get_by_role("heading", level=2)).to_have_text(result["subject"] or "Unknown")
        weights = [float(text) for text in card.locator(".weight").all_inner_texts()]
        assert weights == pytest.approx([frame["weight"] for frame in result["frames"]], abs=0.006)
        level, mark = (card.locator(f".score {part}").first.bounding_box() for part in (".level", ".threshold"))
        assert (level["x"] + level["width"] > mark["x"]) == (result["decision"] == "match")

    stranger = cards.filter(has_text="the best score is under the threshold")
    unknown = next(result for result in results if result["subject"] is None)
    runner_up = unknown["ranking"][1]
    console.press(f"Confirm instead: {runner_up['subject']}", stranger)
    expect(stranger).to_contain_text(f"Confirmed as {runner_up['subject']}")
    assert newest_review(server, staff)["subject_id"] == runner_up["subject_id"]
    console.press("Change", stranger)
    console.press("Reject", stranger)
    expect(stranger).to_contain_text("Rejected")
    assert newest_review(server, staff)["detail"] == {"result_id": unknown["id"], "verdict": "rejected"}


def test_an_untrained_method_offers_training_and_then_answers(server, open_console, expect):
    client = server.new_gallery("sface")
    client.enroll_many({"subject": f"p{person}", "images": orl(person)[:4]} for person in (1, 2))
    console = open_console(server, client.gallery)
    console.visit("Identify")
    console.field("Method").select_option("lsfl")
    console.drop(photos(orl(2)[5:8]))
    console.press("Train lsfl")
    expect(console.page.locator(".candidates > li").first).to_contain_text("p2")
    assert server.http.get(f"/galleries/{client.gallery}").json()["trained"] == ["lsfl"]
    console.forgive(409)


def test_every_page_fits_a_phone(server, staff, open_console, expect):
    console = open_console(server, staff.gallery, viewport={"width": 360, "height": 740}, color_scheme="dark")
    console.visit("Identify")
    console.drop(photos(orl(1)[5:]))
    expect(console.page.get_by_role("article")).to_be_visible()
    for title in ("Identify", "Enrol", "Subjects", "Galleries", "Keys", "Audit log"):
        console.visit(title)
        expect(console.page.locator(".loading")).to_have_count(0)
        assert console.page.evaluate("document.documentElement.scrollWidth") == 360, title
