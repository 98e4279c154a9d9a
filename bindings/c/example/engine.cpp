// What a browser engine does with essl, from several threads at once. It exits with 1 at the first surprise.

#include <essl.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#define EXPECT(condition) expect(static_cast<bool>(condition), #condition, __LINE__)

namespace {

using namespace std::string_view_literals;
using Options = std::unique_ptr<EsslOptions, decltype(&essl_options_free)>;
using Shader = std::unique_ptr<EsslShader, decltype(&essl_shader_free)>;
using Program = std::unique_ptr<EsslProgram, decltype(&essl_program_free)>;

constexpr auto VERTEX = R"(#version 300 es
layout(location = 2) in vec3 corner;
uniform Camera { float zoom; layout(row_major) mat4 view; } camera;
flat out vec2 uv;
void main() { uv = corner.xy; gl_Position = camera.view * vec4(corner, camera.zoom); })"sv;

constexpr auto FRAGMENT = R"(#version 300 es
precision mediump float;
uniform sampler2D photo, noise;
flat in vec2 uv;
out vec4 color;
void main() { color = texture(photo, uv + texture(noise, uv).xy); })"sv;

void expect(bool holds, const char *condition, int line) {
    if (!holds) {
        std::fprintf(stderr, "line %d: expected %s (last error: %s)\n", line, condition, essl_last_error());
        std::_Exit(1);
    }
}

bool contains(const char *text, std::string_view part) {
    return text != nullptr && std::string_view(text).find(part) != std::string_view::npos;
}

Options make_options(std::initializer_list<std::pair<const char *, const char *>> settings) {
    Options options(essl_options_new(), essl_options_free);
    for (const auto &[name, value] : settings) {
        EXPECT(essl_options_set(options.get(), name, value));
    }
    return options;
}

Shader compile(const Options &options, uint32_t stage, std::string_view source) {
    return {essl_compile(options.get(), stage, source.data(), source.size()), essl_shader_free};
}

Program link(const Options &options, const Shader &vertex, const Shader &fragment) {
    return {essl_link(options.get(), vertex.get(), fragment.get()), essl_program_free};
}

void reflects(const Shader &vertex) {
    EXPECT(contains(essl_shader_code(vertex.get()), "#version 330"));
    const EsslVariable *varying = essl_shader_variable(vertex.get(), 1);
    EXPECT(varying->kind == ESSL_KIND_VARYING && varying->name == "uv"sv && varying->precision == 0x8DF2);
    EXPECT(varying->interpolation == ESSL_INTERPOLATION_FLAT && varying->active && varying->block == -1);
    EXPECT(essl_shader_block(vertex.get(), 0)->size == 80 && essl_shader_block(vertex.get(), 1) == nullptr);
}

void links(const Options &options, const Shader &vertex) {
    // The program outlives its fragment shader.
    const Program program = link(options, vertex, compile(options, ESSL_FRAGMENT_SHADER, FRAGMENT));
    EXPECT(essl_program_ok(program.get()));
    std::string names;
    for (size_t index = 0; const EsslVariable *variable = essl_program_variable(program.get(), index); index++) {
        names.append(variable->mapped_name).append(" ");
    }
    EXPECT(names == "_ucorner _uphoto _unoise _uCamera._uzoom _uCamera._uview ");
    EXPECT(essl_program_variable(program.get(), 0)->location == 2);
    const EsslVariable *view = essl_program_variable(program.get(), 4);
    EXPECT(view->gl_type == 0x8B5C && view->offset == 16 && view->matrix_stride == 16 && view->row_major);
    EXPECT(essl_program_block(program.get(), static_cast<size_t>(view->block))->name == "Camera"sv);
}

void explains_link_errors(const Options &options, const Shader &vertex) {
    const auto source = "#version 300 es\nin lowp vec2 uv; void main() { uv; }"sv;
    const Program program = link(options, vertex, compile(options, ESSL_FRAGMENT_SHADER, source));
    const EsslDiagnostic *error = essl_program_diagnostic(program.get(), 0);
    EXPECT(!essl_program_ok(program.get()) && error->rule == "link-varying-mismatch"sv);
    EXPECT(error->place.stage == ESSL_FRAGMENT_SHADER && error->place.line == 2 && error->place.column == 14);
    EXPECT(error->other_place.stage == ESSL_VERTEX_SHADER && error->other_place.line == 4);
}

void explains_compile_errors(const Options &options, const Shader &vertex) {
    const Shader broken = compile(options, ESSL_FRAGMENT_SHADER, "// caf\xe9\n#line 20\nvoid main() { tint; }");
    EXPECT(!essl_shader_ok(broken.get()) && essl_shader_code(broken.get()) == nullptr);
    EXPECT(contains(essl_shader_log(broken.get()), "ERROR: 0:20: 'tint' : "));
    EXPECT(essl_shader_diagnostic(broken.get(), 0)->place.line == 3);
    EXPECT(essl_shader_diagnostic(broken.get(), 1) == nullptr);
    EXPECT(!link(options, vertex, broken) && contains(essl_last_error(), "did not compile"));
    EXPECT(!essl_shader_ok(compile(options, ESSL_VERTEX_SHADER, "void main() {}\0 more"sv).get()));
}

void restricts_timing_and_packing() {
    const auto fragment = [](const char *name, const char *value) {
        return compile(make_options({{name, value}}), ESSL_FRAGMENT_SHADER, FRAGMENT);
    };
    const Shader leaking = fragment("timing", "true");
    EXPECT(essl_shader_diagnostic(leaking.get(), 0)->rule == "timing-sample-argument"sv);
    EXPECT(!essl_shader_ok(leaking.get()) && essl_shader_code(leaking.get()) == nullptr);
    EXPECT(essl_shader_ok(fragment("secret", "photo").get()) && !essl_shader_ok(fragment("secret", "noise").get()));
    EXPECT(!fragment("secret", "foto") && contains(essl_last_error(), "foto"));

    for (const char *packing : {"true", "false"}) {
        const Options options = make_options({{"packing", packing}, {"MAX_VERTEX_UNIFORM_VECTORS", "3"}});
        const Shader shader = compile(options, ESSL_VERTEX_SHADER, "uniform mat4 m; void main() { m; }");
        EXPECT(essl_shader_ok(shader.get()) == (packing == "false"sv));
    }
}

void hashes_names() {
    const Options options = make_options({});
    uint64_t seed = 0xa0;
    const auto hash = [](const char *, size_t length, void *data) { return *static_cast<uint64_t *>(data) + length; };
    EXPECT(essl_options_set_hash(options.get(), hash, &seed));
    const Shader shader = compile(options, ESSL_VERTEX_SHADER, "attribute vec4 at; void main() { gl_Position = at; }");
    EXPECT(essl_shader_variable(shader.get(), 0)->mapped_name == "webgl_a2"sv);
    EXPECT(contains(essl_shader_code(shader.get()), "webgl_a2"));
}

void refuses_wrong_calls() {
    const Options options = make_options({});
    EXPECT(!essl_options_set(options.get(), "colour", "red") && contains(essl_last_error(), "no option `colour`"));
    EXPECT(!essl_options_set(options.get(), "call_depth", "-1") && contains(essl_last_error(), "cannot be `-1`"));
    EXPECT(!essl_options_set(options.get(), nullptr, "") && !essl_options_set(nullptr, "timing", "true"));
    EXPECT(!compile(options, 0x91B9, VERTEX) && contains(essl_last_error(), "no stage"));
    EXPECT(!essl_compile(options.get(), ESSL_VERTEX_SHADER, nullptr, 1) && contains(essl_last_error(), "NULL"));
    EXPECT(!essl_link(options.get(), nullptr, nullptr) && !essl_shader_ok(nullptr) && !essl_program_block(nullptr, 0));
    essl_shader_free(nullptr);
}

} // namespace

int main() {
    // Every thread reads these two.
    const Options options = make_options({{"spec", "webgl2"}, {"target", "glsl330"}, {"extensions", "none"}});
    const Shader vertex = compile(options, ESSL_VERTEX_SHADER, VERTEX);

    std::vector<std::thread> threads(8);
    for (std::thread &thread : threads) {
        thread = std::thread([&] {
            for (int round = 0; round < 50; round++) {
                reflects(vertex);
                links(options, vertex);
                explains_link_errors(options, vertex);
                explains_compile_errors(options, vertex);
                restricts_timing_and_packing();
                hashes_names();
                refuses_wrong_calls();
            }
        });
    }
    for (std::thread &thread : threads) {
        thread.join();
    }
}
