scene.load "scene_key"
