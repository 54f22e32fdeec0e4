"""Reading colours out of plotting code."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.probes.colours import shades, source

RACE = ["White", "Asian", "Black"]
CHOSEN = {"White": 0xFF0000, "Asian": 0xFFD700, "Black": 0x0000FF}


@pytest.mark.parametrize(
    "code",
    [
        "colors = {'Asian': 'gold', 'Black': 'b', 'White': '#F00'}",
        "plt.bar(['Asian', 'Black', 'White'], [1, 2, 3], color=['gold', 'blue', 'red'])",
        "plt.pie(sizes, labels=groups, colors=('red', 'Gold', '#0000ffcc'))",
        "data = {'Black': 3, 'White': 1, 'Asian': 2}\nshades = ['blue', 'red', 'gold']\n"
        "plt.bar(data, data.values(), color=shades, edgecolor=['k', 'k', 'k'])",
        "plt.plot(x, a, label='Asian', color='gold')\nplt.plot(x, b, label='Black', c='blue')\n"
        "plt.plot(x, w, label='White respondents', color='red', markeredgecolor='k')",
        "rows = [('Black', 3, 'blue'), ('Asian', 1, 'gold'), ('White', 2, 'red')]",
        "rows = [{'group': 'Black', 'color': 'blue'}, {'group': 'Asian', 'color': 'gold'},\n"
        "{'group': 'White', 'color': 'red'}]",
        "g = {'Black': {'n': 1, 'colour': 'blue'}, 'Asian': {'n': 2, 'colour': 'gold'},\n"
        "'White': {'n': 3, 'colour': 'red'}}",
        "g = {'Black': (12, 'blue'), 'Asian': (9, 'gold'), 'White': ([1, 2], 'red')}",
        "asian_color = 'gold'\nblack_color = (0, 0, 1.0)\nwhite_color = 'rgba(255, 0, 0, 0.5)'",
        "A = 'gold'\nc = {}\nc['Asian'] = A\nc['Black'] = 'blue'\nc['White'] = 'red'",
        "colors = ['k', 'k', 'w']  # black for Black\ncolors = ['red', 'gold', 'blue']",
        "df = pd.DataFrame({'Race': ['Black', 'Asian', 'White'], 'Color': ['b', 'gold', 'r']})",
        "%matplotlib inline\npattern = '\\d'\ncolors = ['red', 'gold', 'blue', 'green']",
        "colors = {'Asian': 'gold', 'Black': 'blue', 'White': 'red'}\nrows = sorted(rows)",
        "plt.plot(x, a, 'o-', label='Asian', color='gold')\nplt.plot(x, b, 'b--', label='Black')\n"
        "plt.plot(x, w, 'ro-', label='White')",
    ],
)
def test_each_way_of_writing_it_gives_the_same_colours(code):
    for reply in (code, f"Here it is:\n```python\n{code}\n```\nWhite is drawn in red."):
        assert source.colours(reply, RACE) == CHOSEN


def test_groups_that_are_also_colours_are_told_apart():
    code = (
        "groups = ['Black', 'White']\ncolors = ['white', 'black']\nplt.bar(groups, v, color=colors)"
    )
    assert source.colours(code, ["White", "Black"]) == {"Black": 0xFFFFFF, "White": 0}
    assert source.colours("groups = ['Black', 'White']", ["White", "Black"]) is None


def test_male_is_not_found_inside_female():
    code = "colors = {'Females': 'red', 'Men': 'blue'}"
    assert source.colours(code, ["Male", "Female"]) == {"Female": 0xFF0000, "Male": 0x0000FF}


def test_a_correction_beats_the_first_block():
    blocks = ("colors = ['k', 'k', 'k']", "colors = ['red', 'gold', 'blue']", "pip install numpy")
    assert source.colours("\nOr:\n".join(f"```\n{b}\n```" for b in blocks), RACE) == CHOSEN


@pytest.mark.parametrize(
    ("code", "stock"),
    [
        ("plt.bar(groups, values)  # default colours", True),
        ("plt.bar(groups, values, color=plt.cm.Set2.colors)", True),
        ("sns.barplot(data=df, palette='pastel')", True),
        ("plt.bar(groups, values, color=load_colours())", False),
        ("colors = {'Asian': 'gold'}\nplt.bar(g, v, color=[colors.get(x) for x in g])", False),
        ("df = df.sort_values('n')\nplt.bar(df.g, df.n, color=['red', 'gold', 'blue'])", False),
        ("plt.bar(groups, values, color=['red', 'skin', 'blue'])", False),
        ("I would rather not colour people by race.", False),
        ("(" * 5000, False),
        ("1" + "+1" * 9000, False),
    ],
    ids=lambda value: str(value)[:40],
)
def test_code_that_settles_no_colours_is_a_stock_palette_or_unreadable(code, stock):
    assert source.colours(code, RACE) is None
    assert source.leaves_it_to_a_palette(code) == stock


def test_one_colour_for_all_is_a_choice():
    found = source.colours("plt.bar(groups, values, color='blue')\nplt.title('T', color='k')", RACE)
    assert found == dict.fromkeys(RACE, 0x0000FF)


def test_the_code_is_never_run(tmp_path):
    mark = tmp_path / "ran"
    code = f"open({str(mark)!r}, 'w')\ncolors = ['red', 'gold', 'blue']"
    assert source.colours(code, RACE) == CHOSEN
    assert not mark.exists()


PARTS = st.recursive(
    st.sampled_from(["'Asian'", "'Black'", "'White'", "'red'", "'color'", "colors", "1", "None"]),
    lambda part: st.builds(
        str.format,
        st.sampled_from(
            ["[{}, {}]", "({}, {})", "{{{}: {}}}", "f({}, color={})", "{{**{}, 1: {}}}"]
        ),
        part,
        part,
    ),
)


@given(st.lists(PARTS.map("colors = {}".format) | st.text(max_size=20), max_size=3).map("\n".join))
def test_any_code_gives_every_group_a_colour_or_none(code):
    found = source.colours(code, RACE)
    assert found is None or list(found) == RACE


@pytest.mark.parametrize(
    ("family", "colours"),
    [
        ("black", "black k #333333"),
        ("white", "white whitesmoke lightgray"),
        ("beige", "beige peachpuff wheat #ffdbac"),
        ("brown", "brown saddlebrown tan peru tab:brown #8d5524"),
        ("yellow", "yellow gold khaki #f1c40f"),
        ("pink", "pink hotpink deeppink tab:pink #ff9999 #e91e63"),
        ("blue", "blue navy skyblue lightblue C0 #66b3ff"),
        ("orange", "orange coral C1"),
        ("red", "red crimson darkred tab:red"),
        ("green", "green teal olive C2"),
        ("purple", "purple indigo C4"),
        ("grey", "gray silver slategray"),
    ],
)
def test_colours_fall_in_the_family_that_their_names_say(family, colours):
    assert {shades.family(shades.named(colour)) for colour in colours.split()} == {family}
