"""The stepper with no server: as a file, and as a notebook's output."""

import pytest
from apps.web.stepping import (
    MARKED_UP_TREE,
    assert_labels_are_text,
    button,
    check,
    evaluations,
    expect,
    lecture_tree,
    marked,
    node,
    noughts_and_crosses,
    sentence,
    shape,
)

from plywise import explain
from plywise.games import TicTacToe
from plywise.textbook import make_exercise

SMALL = [[3, 12], [2, 4]]
WHAT_SHOWS = """stepper =>
    [".sentence", ".code [aria-current] .number", ".tally b", "[data-marks~=current] .window"]
    .map(part => stepper.querySelector(part)?.textContent)"""


@pytest.fixture
def opened(new_page, tmp_path):
    """Opens a picture's page from a file, with no network."""

    def opened(picture, **options):
        picture.save(tmp_path / "page.html")
        page = new_page(offline=True, **options)
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "page.html").as_uri())
        return page

    requests = []
    yield opened
    assert set(requests) == {(tmp_path / "page.html").as_uri()}


def test_the_running_example_step_by_step_and_back(opened):
    case = lecture_tree("running-example")
    trace = explain(case["tree"])
    page = opened(trace)
    expect(evaluations(page)).to_have_text("0")
    stepper, read = page.locator(".stepper").element_handle(), 0
    for step in trace.steps[:-1]:
        page.keyboard.press("ArrowRight")
        read += step.kind == "evaluate"
        *shown, window = stepper.evaluate(WHAT_SHOWS)
        assert shown == [step.text, str(step.line + 1), str(read)]
        if step.kind != "evaluate":
            assert window == f"\u03b1={step.alpha} β={step.beta}".replace("inf", "∞")
    button(page, "Step forward").click()
    expect(page.locator(".tally")).to_have_text("Evaluations: 16 of 27")
    assert marked(page, "cut") == ["F[1]", "F[2]", "I[2]", "J[1]", "J[2]", "L", "M"]
    assert marked(page, "principal") == ["A", "C", "H", "H[2]"]
    assert page.locator(".mark").evaluate_all(
        "marks => marks.filter(mark => getComputedStyle(mark).visibility == 'visible').length"
    ) == 2 * len(case["pruned"])
    page.locator(".cuts button").last.click()
    assert (marked(page, "current"), marked(page, "cause")) == (["D"], ["A"])
    button(page, "Step back").click()
    assert "L" not in marked(page, "cut")
    page.keyboard.press("Home")
    assert marked(page, "seen") == marked(page, "skipped") == []


def test_it_plays_pauses_and_stops_at_the_end(opened):
    page = opened(explain(SMALL))
    page.clock.install(time=0)
    page.clock.pause_at(10**6)
    button(page, "Play").click()
    page.clock.run_for(1700)
    button(page, "Pause").click()
    page.clock.run_for(60_000)
    expect(page.locator(".count")).to_contain_text("Step 3 of")
    button(page, "Play").click()
    page.clock.run_for(60_000)
    expect(sentence(page)).to_contain_text("read 3 of 4 leaves")
    expect(button(page, "Play")).to_be_visible()


def test_practice_shows_the_first_mistake_in_the_order_of_the_search(opened):
    page = opened(explain(SMALL))
    button(page, "Practise").click()
    assert check(page) == "No mistake so far. Next, B needs its value."
    for name, typed in {"A": "12", "B": "three", "C": ">= 2"}.items():
        page.get_by_label(f"Value of {name}").fill(typed)
    assert "“three” is not a value" in check(page)
    page.get_by_label("Value of B").fill("3")
    shape(page, "B[1]").click()
    assert check(page).startswith("B[1] is not skipped: B has v=3 with")
    shape(page, "B[1]").click()
    assert check(page).startswith("A cut is missing. C[1] is skipped because MIN can hold MAX to 2")
    assert marked(page, "wrong") == ["C[1]"]
    button(page, "Show that step").click()
    assert marked(page, "at-cut") == ["C"]
    button(page, "Practise").click()
    node(page, "C[1]").press("Enter")
    assert check(page).endswith("It is only an upper bound.")
    page.get_by_label("Value of C").fill("<=2")
    assert check(page).startswith("Not 12. A returns 3")
    page.get_by_label("Value of A").fill("3")
    assert check(page).startswith("All correct.")
    button(page, "Start again").click()
    assert (marked(page, "cut"), page.get_by_label("Value of A").input_value()) == ([], "")


def test_practice_takes_fractions_rounded_decimals_and_infinity(opened):
    page = opened(explain("[[chance, (1/3, 1), (2/3, -1)], [-inf, 2]]"))
    button(page, "Practise").click()
    page.get_by_label("Value of C").fill("-∞")
    page.get_by_label("Value of A").fill("-1/3")
    for typed, is_right in {
        "-1/3": True,
        "\u22120.33": True,
        "-0.3": False,
        "-0.34": False,
        "1/3": False,
    }.items():
        page.get_by_label("Value of B").fill(typed)
        assert check(page).startswith("All correct") == is_right, typed


def test_an_exercise_opens_in_practice_and_is_solved_by_touch(opened):
    exercise = make_exercise(2, 3, seed=5)
    page = opened(exercise.sheet, has_touch=True, is_mobile=True, viewport={"width": 390, "height": 800})
    nodes = exercise.solution.nodes
    assert exercise.solution.cuts
    for cut in exercise.solution.cuts:
        shape(page, nodes[cut.node].name).tap()
    for each in nodes:
        if not (each.is_leaf or each.is_skipped):
            page.get_by_label(f"Value of {each.name}").fill(str(each.value))
    assert check(page).startswith("All correct.")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_wide_tree_scrolls_to_the_current_node_and_zooms_out_to_fit(opened):
    page = opened(explain(list(range(64)), branching=4, algorithm="minimax"))
    last = node(page, "U[3]")
    expect(last).not_to_be_in_viewport()
    page.get_by_role("slider").fill(str(int(page.get_by_role("slider").get_attribute("max")) - 6))
    expect(last).to_be_in_viewport()
    expect(node(page, "F[0]")).not_to_be_in_viewport()
    button(page, "Zoom out").click(click_count=4)
    for each in (node(page, "F[0]"), last):
        expect(each).to_be_in_viewport()


def test_labels_stay_text(opened):
    page = opened(explain(MARKED_UP_TREE))
    button(page, "Last step").click()
    assert_labels_are_text(page)


def test_a_game_has_boards_and_a_node_leads_to_its_step(opened):
    trace = explain(TicTacToe.parse("5 1 9 3 2"), 2)
    page = opened(trace)
    expect(page.locator(".board")).to_have_count(trace.visited)
    shape(page, "[8]").click()
    expect(sentence(page)).to_contain_text("from [8]")
    assert noughts_and_crosses(page.locator(".position")) == "OXO4X67OX"


def test_steppers_in_one_notebook_leave_each_other_and_the_page_alone(new_page):
    first, second = explain(SMALL)._repr_html_(), explain([[1, 2, 3], [4, 5, 6]])._repr_html_()
    page = new_page(offline=True)
    page.set_content(f"<style>button {{ display: none }}</style><body style='color: white'>{first}{second}")
    page.evaluate("addEventListener('keydown', () => document.title = 'heard')")
    names = page.evaluate("Object.keys(window)")
    add = "html => document.body.append(document.createRange().createContextualFragment(html))"
    page.evaluate(add, first)
    one, two, three = page.locator(".stepper").all()
    button(one, "First step").click()
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "d"):
        page.keyboard.press(key)
    assert [evaluations(each).text_content() for each in (one, two, three)] == ["1", "6", "3"]
    assert (page.title(), page.evaluate("Object.keys(window)")) == ("", names)
    expect(three).to_have_css("color-scheme", "dark")


def test_without_scripts_the_still_picture_shows(new_page):
    page = new_page(java_script_enabled=False)
    page.set_content(explain(SMALL)._repr_html_())
    expect(page.locator("svg text", has_text="Value 3, by move 0")).to_be_visible()
