// Blocks and figures: three flat tones, chosen by the way that a face looks.
(
    name: "Solid",
    resources: [
        (name: "frame", binding: 0, kind: PropertyGroup([
            (name: "viewProjection", kind: Matrix4()),
            (name: "tint", kind: Vector4()),
            // The height at which mist hides all, 1 over its depth, the water's height, and the corners' darkness.
            (name: "air", kind: Vector4()),
        ])),
        (name: "thing", binding: 1, kind: PropertyGroup([
            (name: "world", kind: Matrix4()),
            (name: "height", kind: Vector4()),
            // The fourth numbers are the opacity, the glow, and how much nearer it is for the depth test.
            (name: "top", kind: Vector4()),
            (name: "left", kind: Vector4()),
            (name: "right", kind: Vector4()),
        ])),
    ],
    passes: [(
        name: "Draw",
        draw_parameters: DrawParameters(
            cull_face: Some(Back),
            color_write: ColorMask(red: true, green: true, blue: true, alpha: false),
            depth_write: true,
            stencil_test: None,
            depth_test: Some(LessOrEqual),
            blend: None,
            stencil_op: StencilOp(fail: Keep, zfail: Keep, zpass: Keep, write_mask: 0xFFFF_FFFF),
            scissor_box: None,
        ),
        vertex_shader: r#"
            layout(location = 0) in vec3 position;
            layout(location = 1) in vec4 normalAndCorner;
            layout(location = 2) in vec4 top;
            layout(location = 3) in vec4 left;
            layout(location = 4) in vec4 right;
            out vec4 color;
            out vec3 air;

            void main() {
                vec4 point = thing.world * vec4(position, 1.0);
                // Points on one line of sight must land on the very same spot, or seams would crack.
                gl_Position = frame.viewProjection * vec4(point.xyz - point.z, 1.0);
                gl_Position.z = (frame.viewProjection * vec4(point.xyz + thing.right.a, 1.0)).z;

                vec3 normal = normalize(mat3(thing.world) * (normalAndCorner.xyz * 255.0 - 127.0));
                vec3 toward = max(normal, 0.0), away = min(normal, 0.0);
                float isTop = toward.y * toward.y, isLeft = toward.z * toward.z + away.x * away.x;
                vec3 tone = mix(thing.top.rgb, top.rgb, top.a) * isTop
                    + mix(thing.left.rgb, left.rgb, top.a) * isLeft
                    + mix(thing.right.rgb, right.rgb, top.a) * (1.0 - isTop - isLeft);
                color = vec4(mix(tone, vec3(1.0), thing.left.a) * frame.tint.rgb, thing.top.a);

                float height = dot(thing.height, vec4(position, 1.0));
                air = vec3((height - frame.air.x) * frame.air.y, height - frame.air.z, normalAndCorner.w);
            }
        "#,
        fragment_shader: r#"
            in vec4 color;
            in vec3 air;
            out vec4 FragColor;

            void main() {
                float clear = smoothstep(0.0, 1.0, air.x) * (air.y < -0.002 ? 0.45 : 1.0);
                FragColor = vec4(color.rgb * (1.0 - air.z * air.z * frame.air.w * vec3(0.9, 1.0, 0.7)), color.a * clear);
            }
        "#,
    )],
)
