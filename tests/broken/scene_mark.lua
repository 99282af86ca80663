scene.load "scene_mark"
