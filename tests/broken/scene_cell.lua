scene.load "scene_cell"
