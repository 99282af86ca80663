// The backdrop and the HUD, in pixels from the top left corner.
(
    name: "Flat",
    resources: [
        (name: "frame", binding: 0, kind: PropertyGroup([(name: "size", kind: Vector4())])),
        (name: "picture", binding: 0, kind: Texture(kind: Sampler2D, fallback: White)),
    ],
    passes: [(
        name: "Draw",
        draw_parameters: DrawParameters(
            cull_face: None,
            color_write: ColorMask(red: true, green: true, blue: true, alpha: true),
            depth_write: false,
            stencil_test: None,
            depth_test: None,
            blend: None,
            stencil_op: StencilOp(fail: Keep, zfail: Keep, zpass: Keep, write_mask: 0xFFFF_FFFF),
            scissor_box: None,
        ),
        vertex_shader: r#"
            layout(location = 0) in vec2 position;
            layout(location = 1) in vec2 place;
            layout(location = 2) in vec4 tint;
            out vec2 texel;
            out vec4 color;

            void main() {
                gl_Position = vec4((position / frame.size.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
                texel = place;
                color = tint;
            }
        "#,
        fragment_shader: r#"
            #pragma variant
            in vec2 texel;
            in vec4 color;
            out vec4 FragColor;

            void main() {
                #ifdef TEXTURED
                    FragColor = vec4(color.rgb, 1.0) * color.a * texture(picture, texel);
                #else
                    FragColor = color;
                #endif
            }
        "#,
    )],
)
