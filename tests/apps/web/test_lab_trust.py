"""The tree lab changes nothing unasked, loses nothing, and exports what is on the screen."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from apps.web.stepping import (
    answer,
    button,
    check,
    enter,
    expect,
    leaves,
    marked,
    node,
    open_lab,
    sentence,
    settled,
    shape,
)
from support import PATIENCE

from plywise import explain

SMALL = "[[3, 12], [2, 4]]"
PHONE = {"has_touch": True, "is_mobile": True, "viewport": {"width": 390, "height": 844}}
TOO_SMALL = """selector => [...document.querySelectorAll(selector)]
    .map(each => [each, each.getBoundingClientRect()])
    .filter(([, box]) => box.width > 0 && Math.min(box.width, box.height) < 43.9)
    .map(([each]) => each.outerHTML.slice(0, 80))"""
FOLLOW_LINK = """hash => {
    history.replaceState(null, "", hash);
    dispatchEvent(new HashChangeEvent("hashchange", { newURL: location.href }));
}"""
CONTROLS = "button, select, a, input:not([type=checkbox], .blank *), label:has([type=checkbox])"


@pytest.fixture(scope="module")
def shared_page(browser, server):
    """One page for all these tests, since loading it costs more than most of them do."""
    with browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce") as context:
        context.set_default_timeout(1000 * PATIENCE)
        yield open_lab(context.new_page(), server)


@pytest.fixture
def lab(shared_page):
    """Follows a link, in a browser that has kept no answers."""

    def opened(**parts):
        shared_page.evaluate(FOLLOW_LINK, f"#{urlencode(parts)}")
        return settled(shared_page)

    def note(error):
        errors.append(str(error))

    errors = []
    shared_page.on("pageerror", note)
    shared_page.evaluate("localStorage.clear()")
    yield opened
    shared_page.remove_listener("pageerror", note)
    shared_page.unroute_all()
    assert errors == []


def paste(page, text):
    with page.expect_response("**/lesson"):
        page.locator("#tree").fill(text)
    return settled(page)


def export(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return Path(download.value.path()).read_text()


def visit_play(page, server):
    """The play page is stood in for, since its engine would only cost time."""
    page.route(f"{server.url}/", lambda route: route.fulfill(content_type="text/html", body=""))
    page.get_by_role("link", name="Play").click()
    page.wait_for_url(f"{server.url}/")


def test_probabilities_stay_as_they_are_typed(lab):
    page = lab(tree="[chance, 10, 20, 30]")
    for index, typed in enumerate(("0.5", "0.3")):
        shape(page, f"A[{index}]").click()
        enter(page, "Probability", typed)
    expect(sentence(page)).to_contain_text("The probabilities at A sum to 17/15")
    button(page, "SVG").click()
    expect(page.locator("#shared")).to_contain_text("must sum to 1")
    shape(page, "A[2]").click()
    enter(page, "Probability", "0.2")
    assert page.locator(".canvas .move").all_text_contents() == ["0.5", "0.3", "0.2"]
    expect(sentence(page)).to_contain_text("Value 17.")
    button(page, "Remove").click()
    assert settled(page).locator(".canvas .move").all_text_contents() == ["0.5", "0.3"]
    shape(page, "A[1]").click()
    button(page, "Take the rest").click()
    expect(sentence(page)).to_contain_text("Value 15.")
    page.mouse.down(click_count=2)  # The rest of a double click, on the button that has moved there.
    page.mouse.up(click_count=2)
    assert len(settled(page).locator(".canvas .halo").all()) == 3


def test_one_of_three_titled_trees_is_edited_and_the_others_stay(lab):
    text = "Q1:\n[[1,2],[3,4]]\n2. [[5,6],[7,8]]  # harder\n(c)\n[9,0]"
    page = paste(lab(tree=SMALL), text)
    assert page.locator("#number option").all_text_contents() == ["1. Q1", "2.", "3. (c)"]
    page.locator("#number").select_option("2")
    shape(settled(page), "B[0]").click()
    enter(page, "Value", "50")
    expect(page.locator("#tree")).to_have_value(text.replace("[[5,6],[7,8]]", "[[50, 6], [7, 8]]"))
    assert leaves(page) == ["50", "6", "7", "8"]


def test_a_double_click_or_two_presses_remove_one_node(lab):
    page = lab(tree="[[1, 2, 3], [4, 5, 6]]")
    shape(page, "B[0]").click()
    button(page, "Remove").dblclick()
    assert leaves(settled(page)) == list("23456")
    shape(page, "C[0]").click()
    for _ in range(2):
        page.keyboard.press("Delete")
        assert leaves(settled(page)) == list("2356")


def test_a_click_that_commits_a_field_still_selects_its_node(lab):
    page = lab(tree=SMALL)
    shape(page, "B[0]").click()
    page.locator(".editor").get_by_label("Value").fill("7")
    shape(page, "C[1]").hover()
    with page.expect_response("**/lesson") as lesson:
        page.mouse.down()
    lesson.value.finished()
    page.mouse.up()
    expect(settled(page).locator(".editor .hint")).to_have_text("C[1]")
    assert leaves(page) == ["7", "12", "2", "4"]


def test_the_tree_its_step_and_its_undo_outlast_a_reload_and_a_visit_to_play(lab, server):
    page = lab(tree=SMALL, step=5)
    page.reload()
    expect(settled(page).locator(".count")).to_contain_text("Step 5 of")
    paste(page, "[[8, 9], [6, 7]]")
    button(page, "First step").click()
    button(page, "Step forward").click()
    for come_back in (page.go_back, lambda: page.goto(f"{server.url}/lab")):
        visit_play(page, server)
        come_back()
        expect(settled(page).locator(".count")).to_contain_text("Step 1 of")
        assert leaves(page) == list("8967")
    button(lab(game="tictactoe", depth=1), "Back to your tree").click()
    assert leaves(settled(page)) == list("8967")
    button(page, "Undo").click(click_count=3)
    expect(page.locator("#tree")).to_have_value(SMALL)
    page.locator("#tree").fill("[1, 2")
    page.reload()
    expect(settled(page).locator("#tree")).to_have_value("[1, 2")


def test_answers_outlast_a_reload_another_tree_and_a_fresh_start_but_stay_out_of_links(lab):
    page = lab(tree=SMALL, mode="practice")
    answer(page, A="3", B="3", C="<= 2")
    shape(page, "C[1]").click()
    page.reload()
    assert check(settled(page)).startswith("All correct")
    assert set(parse_qs(urlsplit(page.url).fragment)) == {"tree", "mode"}
    expect(paste(page, "[[3, 12], [5, 4]]").get_by_label("Value of B")).to_have_value("")
    button(page, "Undo").click()
    button(settled(page), "Start again").dblclick()
    assert marked(page, "cut") == []
    button(page, "Bring my answers back").click()
    assert check(page).startswith("All correct")


def test_an_edit_made_while_the_server_is_away_arrives_when_it_is_back(lab):
    page = lab(tree=SMALL)
    page.route("**/api/lab/*", lambda route: route.abort())
    shape(page, "B[0]").click()
    page.locator(".editor").get_by_label("Value").fill("7")
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("Your work is kept")
    page.unroute("**/api/lab/*")
    assert leaves(settled(page)) == ["7", "12", "2", "4"]
    expect(page.locator("#problem")).to_be_hidden()


def test_a_quick_export_is_of_the_tree_after_the_edit_and_at_the_step_on_show(lab):
    page = lab(tree=SMALL)
    shape(page, "B[0]").click()
    page.locator(".editor").get_by_label("Value").fill("7")
    assert export(page, "SVG") == explain([[7, 12], [2, 4]]).to_svg()
    page.locator("#tree").fill("[[5, 6], [1, 8]]")
    button(page, "Copy link").click()
    expect(page.locator("#shared")).to_contain_text(re.compile("Copied|address bar"))
    assert parse_qs(urlsplit(page.url).fragment)["tree"] == ["[[5, 6], [1, 8]]"]
    page.locator(".cuts button").click()
    picture = export(page, "SVG")
    assert ("C[1] is skipped" in picture, "v=1" in picture, "Value 5" in picture) == (True, True, False)


def test_an_exported_exercise_states_its_rules_marks_by_them_and_shows_no_solution(lab, new_page, tmp_path):
    page = lab(tree="[[3, 12], [3, 2, 9]]", strict="true", fail_hard="true", mode="practice")
    sheet, document = export(page, "SVG"), export(page, "Page")
    assert "No cut on a tie" in sheet and "Fail-hard" in sheet and "stroke-dasharray" not in sheet
    for text in (sheet, document):
        assert not re.search("Value 3|because MIN|Return 3|returns 3|= 3<", text)
    (tmp_path / "exercise.html").write_text(document)
    student = new_page(offline=True)
    student.goto((tmp_path / "exercise.html").as_uri())
    expect(student.locator(".remark")).to_contain_text(re.compile("No cut on a tie.*Fail-hard"))
    expect(button(student, "Watch")).to_be_hidden()
    answer(student, A="3", B="3", C="2")
    assert check(student) == "A cut is missing at C."
    shape(student, "C[2]").click()
    assert check(student) == "Not 2. C returns something else."
    expect(button(student, "Show that step")).to_be_hidden()
    answer(student, C="3")
    student.reload()
    assert check(student) == "All correct."
    button(page, "Watch").click()
    button(page, "Last step").click()
    assert "(no cut on a tie, fail-hard)" in export(page, "SVG")


def test_check_looks_past_blanks_and_takes_a_subtree_crossed_out_in_any_way(lab):
    page = lab(tree="[[[3, 4], [1, 9]], [[1, 2], [7, 8]]]", mode="practice")
    answer(page, A="9")
    assert check(page).startswith("Not 9. A returns 4")
    answer(page, A="4")
    assert check(page) == "No mistake so far. Next, D needs its value."
    answer(page, G="8")
    assert check(page).startswith("A cut is missing. G is skipped")
    answer(page, B="4", C="2", D="4", E="9", F="2")
    for leaf in ("G[0]", "G[1]"):
        shape(page, leaf).click()
    assert check(page).startswith("G is never searched")
    answer(page, G="")
    assert check(page).startswith("All correct")
    shape(page, "G[1]").click()
    assert check(page).startswith("A cut is missing")
    answer(page, G="x")
    assert check(page).startswith("All correct")


def test_every_standard_way_of_writing_an_answer(lab):
    page = lab(tree="[[3, 12], [2.5, 4]]", mode="practice")
    answer(page, A="[3, 3]", B="B = 3.0")
    shape(page, "C[1]").click()
    right = "2.5|2,5|5/2|2 1/2|2½|v=2.5|v <= 2.5|C ≤ 2.5|=<2.50|2.5 >= v|(-∞, 2.5]|[-inf,2.5]|at most 2.5"
    wrong = "21/2|25|-2.5|2.51|=2.5|>=2.5|2.5 <= v|[2.5, inf]|[2.5, 3]|B ≤ 2.5|5/0|< 2.5"
    mark = """(input, texts) => texts.filter(text => {
        input.value = text;
        input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
        return document.querySelector(".sentence").dataset.tone === "right";
    })"""
    accepted = page.get_by_label("Value of C").evaluate(mark, f"{right}|{wrong}".split("|"))
    assert accepted == right.split("|")


def test_settings_that_the_next_tree_cannot_use_are_set_aside_and_come_back(lab):
    page = lab(tree="1 2 3 4", branching="2", algorithm="minimax")
    paste(page, "[[chance, 1, 2, 6], 2, 1]")
    expect(sentence(page)).to_contain_text("Value 3")
    expect(page.locator("#set-aside")).to_contain_text(re.compile("“Minimax” is set.*“Branching” is set"))
    expect(paste(page, "5 6 7 8").locator("#algorithm")).to_have_value("minimax")
    expect(page.locator("#set-aside")).to_be_hidden()
    page.locator("#examples").select_option("Estimates at inner nodes")
    paste(settled(page), SMALL)
    expect(page.locator("#set-aside")).to_contain_text("“Iterative deepening” is set aside")
    page.get_by_label("Fail-hard").click()
    expect(sentence(page)).to_contain_text("Alpha-beta (fail-hard) read 3 of 4")


def test_errors_name_the_pages_own_controls(lab):
    page = lab(tree="1 2 3 4")
    expect(page.locator("#problem")).to_contain_text("such as 2 in the Branching box")
    page.locator("#branching").fill("two")
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("Branching takes a whole number")
    page.get_by_label("Width of a random tree").fill("1")
    button(page, "Random").click()
    expect(page.locator("#problem")).to_contain_text('beside Random, "wide" takes')


def test_why_this_move_shows_every_move_the_engines_among_many_and_a_tie_as_a_tie(lab):
    page = lab(game="connect4", moves='["4"]', played="3")
    for move in "1234567":
        expect(shape(page, f"[{move}]")).to_be_in_viewport(ratio=1)
    expect(shape(page, "[3 1]")).to_be_in_viewport()
    page.get_by_label("Every reply").click()
    expect(node(page, "[1 1]")).to_be_attached()
    lab(game="tictactoe", moves=json.dumps(list("159")), played="8", depth=6)
    expect(page.locator("#verdict")).to_contain_text("finds no better move: it ties with 2, at 0")
    lab(game="go", played="J9", depth=1)
    expect(shape(page, "[J9]")).to_be_in_viewport()
    expect(page.locator("#moves")).to_contain_text(re.compile(r"J9 \S+ \(played\)"))


def test_on_a_phone_controls_are_large_and_a_mistake_is_on_the_screen(server, new_page):
    page = open_lab(new_page(**PHONE), server, tree="[[3, 12, 8], [2, 4, 6]]", step=99)
    shape(page, "B").tap()
    assert page.evaluate(TOO_SMALL, CONTROLS) == []
    button(page, "Practise").tap()
    assert page.evaluate(TOO_SMALL, f"{CONTROLS}, .halo, .blank") == []
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    button(page, "SVG").scroll_into_view_if_needed()
    paste(page, "[[3, 12")
    expect(page.locator("#problem")).to_be_in_viewport()
