// Blocks and figures: three flat tones, chosen by the way that a face looks.
// FROM_FILE adds a texture, cut-outs and back faces. SKINNED adds bones.
(
    name: "Solid",
    resources: [
        (name: "frame", binding: 0, kind: PropertyGroup([
            (name: "viewProjection", kind: Matrix4()),
            (name: "tint", kind: Vector4()),
            // The height at which mist hides all, 1 over its depth, the water's height, and the corners' darkness.
            (name: "air", kind: Vector4()),
        ])),
        (name: "mesh", binding: 1, kind: PropertyGroup([
            (name: "world", kind: Matrix4()),
            (name: "height", kind: Vector4()),
            // The fourth numbers are the opacity, the glow, and how much nearer it is for the depth test.
            (name: "top", kind: Vector4()),
            (name: "left", kind: Vector4()),
            (name: "right", kind: Vector4()),
            // The opacity below which nothing is drawn. Then, as 0 or 1: whether the rest is translucent, whether the
            // texture's colour is ignored, and whether the mesh is mirrored.
            (name: "finish", kind: Vector4()),
        ])),
        (name: "skin", binding: 2, kind: PropertyGroup([(name: "bones", kind: Matrix4Array(value: [], max_len: 255))])),
        (name: "picture", binding: 0, kind: Texture(kind: Sampler2D, fallback: White)),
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
            #pragma variant
            layout(location = 0) in vec3 position;
            layout(location = 1) in vec4 normalAndCorner;
            layout(location = 2) in vec4 top;
            layout(location = 3) in vec4 left;
            layout(location = 4) in vec4 right;
            out vec4 color;
            out vec3 air;
            #ifdef FROM_FILE
                layout(location = 5) in vec2 place;
                layout(location = 6) in vec4 weights;
                layout(location = 7) in vec4 joints;
                out vec3 texelAndAlpha;
                out vec3 backColor;
            #endif

            vec3 colorOf(vec3 normal) {
                vec3 toward = max(normal, 0.0), away = min(normal, 0.0);
                float isTop = toward.y * toward.y, isLeft = toward.z * toward.z + away.x * away.x;
                vec3 tone = mix(mesh.top.rgb, top.rgb, top.a) * isTop
                    + mix(mesh.left.rgb, left.rgb, top.a) * isLeft
                    + mix(mesh.right.rgb, right.rgb, top.a) * (1.0 - isTop - isLeft);
                return mix(tone, vec3(1.0), mesh.left.a) * frame.tint.rgb;
            }

            void main() {
                vec4 local = vec4(position, 1.0);
                vec3 normal = normalAndCorner.xyz * 255.0 - 127.0;
                #ifdef SKINNED
                    ivec4 bone = ivec4(joints * 255.0 + 0.5);
                    mat4 pose = skin.bones[bone.x] * weights.x + skin.bones[bone.y] * weights.y
                        + skin.bones[bone.z] * weights.z + skin.bones[bone.w] * weights.w;
                    local = vec4((pose * local).xyz, 1.0);
                    normal = mat3(pose) * normal;
                #endif

                vec4 point = mesh.world * local;
                // Points on one line of sight must land on the very same spot, or seams would crack.
                gl_Position = frame.viewProjection * vec4(point.xyz - point.z, 1.0);
                gl_Position.z = (frame.viewProjection * vec4(point.xyz + mesh.right.a, 1.0)).z;

                normal = normalize(mat3(mesh.world) * normal);
                color = vec4(colorOf(normal), mesh.top.a);
                #ifdef FROM_FILE
                    backColor = colorOf(-normal);
                    texelAndAlpha = vec3(place, left.a);
                #endif

                float height = dot(mesh.height, local);
                air = vec3((height - frame.air.x) * frame.air.y, height - frame.air.z, normalAndCorner.w);
            }
        "#,
        fragment_shader: r#"
            #pragma variant
            in vec4 color;
            in vec3 air;
            out vec4 FragColor;
            #ifdef FROM_FILE
                in vec3 texelAndAlpha;
                in vec3 backColor;
            #endif

            void main() {
                vec4 own = color;
                #ifdef FROM_FILE
                    vec4 texel = texture(picture, texelAndAlpha.xy);
                    float alpha = texel.a * texelAndAlpha.z;
                    if (alpha < mesh.finish.x) discard;
                    vec3 tone = gl_FrontFacing == (mesh.finish.w == 0.0) ? color.rgb : backColor;
                    own.rgb = tone * mix(texel.rgb / max(texel.a, 0.001), vec3(1.0), mesh.finish.z);
                    own.a *= mix(1.0, alpha, mesh.finish.y);
                #endif
                float clear = smoothstep(0.0, 1.0, air.x) * (air.y < -0.002 ? 0.45 : 1.0);
                FragColor = vec4(own.rgb * (1.0 - air.z * air.z * frame.air.w * vec3(0.9, 1.0, 0.7)), own.a * clear);
            }
        "#,
    )],
)
