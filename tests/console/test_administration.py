from tests.support.data import orl


def test_a_gallery_from_creation_to_erasure(server, open_console, expect):
    name = "<i>site</i> / 50% #1?"
    client = server.client(name)
    console = open_console(server, "default")
    console.visit("Galleries")
    console.press("New gallery")
    console.field("Name").fill(name)
    console.field("Features").fill("pixels")
    console.press("Create gallery")
    card = console.page.get_by_role("region", name=name)
    expect(card).to_contain_text("In use")
    client.enroll_many({"subject": f"p{person}", "images": orl(person)[:3], "input": "crops"} for person in (1, 2))

    console.press("Retention", card)
    console.field("Retention in days").fill("30")
    console.press("Save")
    expect(card).to_contain_text("30 days")
    console.press("Re-embed", card)
    console.press("Start re-embedding")
    expect(card).to_contain_text("Featuressface")
    console.press("Train", card)
    console.press("Start training")
    expect(card).to_contain_text("Trainedlsfl")

    console.press("Erase", card)
    console.field("Type the gallery's name to confirm").fill("site")
    console.press("Erase gallery")
    expect(console.dialog.get_by_role("alert")).to_contain_text("not the gallery's name")
    console.field("Type the gallery's name to confirm").fill(name)
    console.press("Erase gallery")
    expect(card).to_have_count(0)
    assert name not in [gallery["name"] for gallery in server.http.get("/galleries").json()["items"]]


def test_a_running_job_is_followed_after_a_reload(shared_server, open_console, expect):
    """The job is simulated: a real one on a small gallery ends before the page has loaded."""
    name = shared_server.new_gallery("vectors").gallery
    gallery = shared_server.http.get(f"/galleries/{name}").json() | {"running_jobs": ["one"]}
    job = {"job": "one", "kind": "train", "target": "rsfl", "status": "running", "progress": 0.4, "error": None}
    console = open_console(shared_server, name)
    console.visit("Galleries")
    console.page.route("**/galleries", lambda route: route.fulfill(json={"items": [gallery]}))
    console.page.route("**/jobs/one", lambda route: route.fulfill(json=job))
    console.page.reload()
    expect(console.page.get_by_role("progressbar", name="Training rsfl")).to_have_attribute("value", "0.4")
    job.update(status="failed", error="The disk is full.")
    expect(console.page.get_by_role("alert")).to_have_text("Training rsfl failed. The disk is full.")


def test_a_new_key_sees_only_its_own_pages_until_it_is_revoked(server, staff, open_console, expect):
    admin = open_console(server, staff.gallery)
    admin.visit("Keys")
    admin.press("New key")
    admin.field("Name").fill("Reception desk")
    admin.field("Gallery").select_option(staff.gallery)
    admin.press("Create key")
    secret = admin.page.get_by_label("Secret").input_value()
    admin.press("Done")
    expect(admin.page.get_by_role("row", name="Reception desk")).to_contain_text(staff.gallery)
    assert secret not in admin.page.content()

    desk = open_console(server)
    desk.submit_key("wrong")
    expect(desk.page.get_by_role("alert")).to_contain_text("unknown or revoked")
    desk.sign_in(secret)
    expect(desk.page.get_by_role("navigation", name="Main").get_by_role("link")).to_have_text(["Identify"])
    desk.drop({"visitor.png": orl(1)[6]})
    expect(desk.page.get_by_role("heading", name="p1")).to_be_visible()

    admin.press("Revoke Reception desk")
    admin.press("Revoke key")
    expect(admin.page.get_by_role("row", name="Reception desk")).to_contain_text("Revoked")
    desk.press("Confirm match")
    expect(desk.page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert desk.page.evaluate("sessionStorage.length") == 0
    desk.forgive(401)


def test_the_audit_log_pages_and_filters(shared_server, open_console, expect):
    client = shared_server.new_gallery("vectors")
    client.enroll_many({"subject": "One", "vectors": [[1, number]]} for number in range(30))
    console = open_console(shared_server, client.gallery)
    rows = console.page.locator("tbody tr")
    console.visit("Audit log")
    expect(rows).to_have_count(25)
    console.press("Next")
    expect(rows).to_have_count(6)
    console.field("Action").select_option("create_gallery")
    expect(rows).to_contain_text(["Gallery created"])
    expect(rows).to_have_count(1)
