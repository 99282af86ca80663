scene.load "scene_parent"
