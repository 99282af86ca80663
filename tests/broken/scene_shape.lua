scene.load "scene_shape"
