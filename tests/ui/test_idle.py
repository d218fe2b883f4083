from vsrtx_blender.ui.workbench import focus, watcher


def test_the_timer_runs_only_while_the_workbench_is_open(addon):
    addon.ops.vsrtx.open(target="sample:brick")
    watcher.wake()
    assert not addon.app.timers.is_registered(watcher._tick)
    addon.context.window.workspace["vsrtx_workbench"] = True
    watcher.wake()
    assert addon.app.timers.is_registered(watcher._tick) and watcher._tick()
    del addon.context.window.workspace["vsrtx_workbench"]
    assert watcher._tick() is None


def test_what_panels_read_outlasts_a_move_but_not_a_change_of_shape_or_material(addon):
    addon.ops.vsrtx.open(target="sample:gold")
    gold = addon.context.active_object.data.materials[0]
    addon.ops.vsrtx.open(target="sample:brick")
    addon.ops.vsrtx.apply_finish(finish="lamp")
    context, block = addon.context, addon.context.active_object
    context.view_layer.update()
    first = focus.reading(context)
    block.location.z += 1
    addon.data.objects["sample:gold"].select_set(True)
    context.view_layer.update()
    assert focus.reading(context) is first
    for vertex in block.data.vertices:
        vertex.co *= 2
    context.view_layer.update()
    assert round(focus.reading(context).lumens / first.lumens, 3) == 4
    block.data.materials[0] = gold
    context.view_layer.update()
    assert "sample:block/metal/gold" in focus.textures(context)
