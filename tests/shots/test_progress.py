from vsrtx_blender.shots.progress import Status


def test_progress_is_whole_only_once_the_last_shot_is_written():
    assert Status(total=4, done=1, sampled=0.2).summary == " 30%  1 of 4 shots"
    assert Status(total=3, done=2, sampled=1).summary == " 99%  2 of 3 shots"
    assert Status(total=3, done=3).summary == "100%  3 of 3 shots"
