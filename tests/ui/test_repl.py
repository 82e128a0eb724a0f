import io
import sys
from pathlib import Path

import pytest

from gplang.ui.repl.loop import new_session, run_interactive, run_script
from gplang.ui.repl.registry import words

START = ":on first-steps.txt\n"
DEBUG = START + ":load right-hand.lisp\n"
UP, TAB, CTRL_C, CTRL_D = "\x1b[A", "\t", "\x03", "\x04"


@pytest.fixture
def repl(gplang):
    """The output of a script that has no mistakes."""

    def run(script, line="repl"):
        done = gplang(line, script)
        assert done.status == 0, done.err
        return done.out

    return run


def test_keys_several_lines_completion_history_and_ctrl_c(typing, capsys):
    session = new_session()
    screen = typing(
        ":on first-steps.txt\r",
        "(repeat 2\r",
        "forw" + TAB,
        ")\r",
        UP,
        "\r",
        "turn-left" + CTRL_C,
        "wall-" + TAB,
        "",
        TAB,
        "\r",
        "\r",
        CTRL_D,
    )
    run_interactive(session)
    out = capsys.readouterr().out
    assert "step 2 · at 1,3 facing north" in out
    assert out.endswith("step 4 · at 1,1 facing north · distance 24\ntrue : bool\n")
    assert "bool · Whether a wall blocks the way." in screen.getvalue()
    assert "+(repeat 2\n+  forward)" in Path("config/gplang/history").read_text()


def test_keys_an_empty_line_repeats_a_move_and_leaving_warns_of_unsaved_work(typing, capsys):
    session = new_session()
    typing(":program [forward]\r", ":next\r", "\r", "\r", CTRL_D, CTRL_D)
    run_interactive(session)
    assert session.view.debugger.episode.agent.steps == 3
    assert capsys.readouterr().out.count("is not saved") == 1


def test_values_print_with_their_types(repl):
    assert repl("(+ 1 2) (ev* 2 #(1 2))\n(< 1 2)").splitlines() == [
        "3 : number",
        "#(2 4) : vector[2]",
        "true : bool",
    ]


def test_variables_and_functions_persist_and_can_be_replaced(repl):
    script = "(var n 1)\n(define (f)\n (set n (* n 2)))\nf f\n(define (f) (set n (+ n 1)))\nf\nn\n"
    assert repl(script).endswith("5 : number\n")
    assert repl(script + ":reset\nn").endswith("1 : number\n")


def test_a_mistake_loses_nothing_and_gives_its_line(gplang):
    mistakes = "(define (f) (oops))\nforward (set n true)\n:lod x\n"
    mistakes += ":world nowhere\n:on nowhere\n:set size=0\n)\n"
    done = gplang("repl", f"{START}(var n 7)\n(define (f) forward)\n{mistakes}f\nn\n(if")
    assert done.out.endswith("step 1 · at 1,4 facing north · distance 27\n7 : number\n")
    assert (done.status, done.err.count("error: ")) == (2, 8)
    assert "<stdin>:4:14: unknown name oops" in done.err
    assert "did you mean :load?" in done.err


def test_an_endless_form_stalls_and_a_finished_case_says_so(gplang):
    done = gplang("repl", f"{START}(while true [])\n:set steps=2\nforward forward forward\nforward")
    assert "stalled" in done.out
    assert "step 2 · at 1,3 facing north · distance 26 · ran out of steps" in done.out
    assert "this case has ended; :reset" in done.err


def test_each_world_keeps_its_own_definitions(repl):
    out = repl("(var n 3)\n:world ant\nforward\nfood-ahead?\n(world maze :size 4)\nn")
    assert "food 1\ntrue : bool" in out
    assert out.endswith("3 : number\n")


def test_redefining_changes_the_program_in_hand_and_keeps_its_comments(repl):
    Path("p.lisp").write_text("; mine\n(define (go) turn-left)\ngo  ; always\n")
    repl("(var n 0)\n(define (go) (set n 1) forward)\n:save", "repl p.lisp")
    assert Path("p.lisp").read_text() == (
        "(world maze)\n\n; mine\n(var n 0)\n(define (go) (set n 1) forward)\ngo  ; always\n"
    )


def test_saving_never_replaces_other_work_unasked(gplang):
    Path("p.lisp").write_text("forward")
    done = gplang("repl p.lisp", ":mutate insertion\n:save p.lisp\n:undo\n:program")
    assert "p.lisp exists, and is left as it is" in done.err
    assert (done.out.splitlines()[-1], Path("p.lisp").read_text()) == ("forward", "forward")


def test_an_edit_that_does_not_check_is_kept_for_the_next(gplang, monkeypatch):
    Path("editor.py").write_text(
        "import sys, pathlib\np = pathlib.Path(sys.argv[1])\nt = p.read_text()\n"
        "p.write_text(t.replace('forwrd', 'forward') if 'forwrd' in t else t + 'forwrd')"
    )
    monkeypatch.setenv("VISUAL", f"{sys.executable} editor.py")
    done = gplang("repl", ":program turn-left\n:edit\n:edit\n:save p.lisp")
    assert "Your text is kept" in done.err
    assert Path("p.lisp").read_text().endswith("turn-left\nforward")


def test_breakpoints_on_a_primitive_and_on_a_condition(repl):
    out = repl(
        DEBUG + ":break turn-right\n:continue\n:clear\n:break when (= goal-here 1)\n:continue"
    )
    assert "step 4 · at 1,1 facing north" in out.split("Stopped before turn-right")[0]
    assert "→     [turn-right forward])" in out
    assert "step 36 · at 8,1" in out.split("Stopped when")[0].split("Cleared")[1]


def test_a_breakpoint_on_a_function(repl):
    out = repl(START + ":load least-visited.lisp\n:break least?\n:continue")
    assert "next visits\n" in out.split("Stopped before least?")[0]


def test_stepping_back_watching_and_taking_over(repl):
    out = repl(
        DEBUG + ":watch (* 2 visits-here)\n:goto 9\n:previous 6\n:back\nturn-left\nwall-left?"
    )
    assert "(* 2 visits-here) 2" in out
    assert out.splitlines()[-2:] == ["step 3 · at 1,3 facing west · distance 26", "false : bool"]


def test_coverage_names_code_that_never_ran(repl):
    out = repl(START + ":coverage (if (< goal-here 0) [turn-left turn-left] forward)")
    assert out.endswith("5 of 8 nodes ran in 1 case. Never run: at 3:21\n")


def test_crossing_shows_what_moved(repl):
    out = repl(":cross (if wall-left? forward forward) (if wall-left? turn-left turn-left)\n")
    assert "turn-left" in next(line for line in out.splitlines() if line.endswith("from the mate"))


def test_evolving_goes_on_with_new_rates_and_its_folder_repeats_it(repl, gplang):
    script = (
        ":set population=80 cases=5 size=6\n:evolve 3\n:set crossover=0 hoisting=90\n:evolve 3\n"
    )
    out = repl(":load right-hand.lisp\n" + script)
    assert "Finished at generation 6" in out
    (folder,) = Path("runs").iterdir()
    gplang(f"evolve {folder}/settings.toml --out again")
    assert Path("again/history.csv").read_text() == (folder / "history.csv").read_text()
    assert "hoisting = 90" in (folder / "settings.toml").read_text()


def test_browsing_a_run(repl, gplang):
    gplang("evolve --world ant --population 50 --generations 4 --seed 1 --out r --json")
    error = float(Path("r/history.csv").read_text().splitlines()[-1].split(",")[4])
    out = repl(
        ":population 49\n:front\n:generation\n:generation 0\n:cross #1 #2\n:score #1", "repl r"
    )
    assert "#50" in out
    assert f"Error {error:g}," in out.splitlines()[-2]


def test_help_explains_commands_and_names(repl):
    out = repl(":help\n:help p.\n:help step\n(define (f a) (+ a 1))\n:help f")
    assert all(
        w in out for w in (":coverage", "The dot product.", "Run the next node", "(f number)")
    )


@pytest.mark.parametrize("entry", ["exit", "QUIT", " q ", "exit()", "(exit)", ":exit", ":q"])
def test_the_usual_words_for_leaving_leave(repl, entry):
    assert repl(f"1\n{entry}\n2\n") == "1 : number\n"


def test_the_usual_words_for_help_give_it(repl):
    assert repl("help\n?\n(help)\nhelp()\n:?") == 5 * repl(":help")
    assert repl("help wall-ahead?\nhelp(wall-ahead?)") == 2 * repl(":help wall-ahead?")


def test_a_name_of_the_program_or_world_is_not_taken_for_those_words(repl):
    script = "(var q 1)\n(define (exit) 2)\n(define (help) 3)\nq\n(exit)\nhelp\n"
    assert repl(script).endswith("1 : number\n2 : number\n3 : number\n")
    Path("t.csv").write_text("q,y\n7,1\n8,2\n")
    assert repl("q", "repl --world formula --on t.csv").endswith("7 : number\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_as_windows_saves_it_runs(encoding, monkeypatch, capsys):
    script = "; café\r\n(+ 1\r\n 2)\r\n4".encode(encoding)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(script)))
    assert run_script(new_session())
    assert capsys.readouterr().out == "3 : number\n4 : number\n"


def test_backslashes_in_paths_are_kept_in_any_quotes():
    line = r"""C:\a\#1.txt '\\host\my mazes' "D:\my mazes\" """
    assert words(line) == [r"C:\a\#1.txt", r"\\host\my mazes", "D:\\my mazes\\"]
