from tests.mods import solid
from vsrtx_blender.game.shapes.model import RenderPass
from vsrtx_blender.game.survey import Survey


def test_counts_variants_and_finds_the_plainest_block_and_its_alternate(mod):
    for name in ("a", "b", "c", "unused"):
        mod.texture(name, solid(200))
    states = [{"code": "age", "states": ["new", "old"]}]
    mod.cube("mixed", "", textures={"all": {"base": "a", "alternates": [{"base": "b"}]}}, variantgroups=states)
    mod.cube("pane", "a", renderpass="Transparent")
    mod.write("itemtypes/thing.json", {"code": "thing", "texture": {"base": "c"}})
    mod.write("blocktypes/broken.json", "{")
    survey = Survey(mod.open())
    assert sorted(shares := list(survey.work)) == shares and survey.is_done
    assert [survey.standing(f"test:{name}").variants for name in ("a", "b", "c", "unused")] == [3, 2, 1, 0]
    assert [survey.standing(f"test:{name}").render_pass for name in "ab"] == [RenderPass.TRANSPARENT, None]
    assert [survey.example(f"test:{name}") for name in ("a", "b", "c", "unused")] == [
        ("test:pane", 0),
        ("test:mixed-new", 1),
        ("test:thing", 0),
        ("test:textures/unused", 0),
    ]
