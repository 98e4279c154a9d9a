// essl: validates, translates, reflects and links WebGL shaders.
//
// - A call that is wrong returns NULL or false, and essl_last_error() says why. A shader with errors is no wrong call.
// - A handle may be read from any number of threads at once. Only the essl_options_set functions write to one.
// - What an accessor returns lives as long as its handle. Accessors with an index give NULL past the last item, and
//   later versions may add fields to the end of an item.
// - Every function takes NULL for a handle. Strings end in a NUL, except for a shader's source.
// - A thread needs 512 KiB of stack. No Rust panic leaves a function.

#ifndef ESSL_H
#define ESSL_H

// Made by cbindgen: run `UPDATE_HEADER=1 cargo test -p essl-c` after a change to src/.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// `GL_VERTEX_SHADER`
#define ESSL_VERTEX_SHADER 35633

// `GL_FRAGMENT_SHADER`
#define ESSL_FRAGMENT_SHADER 35632

// What a variable is to its shader.
typedef enum {
    // An input of the vertex shader.
    ESSL_KIND_ATTRIBUTE,
    // A uniform, in a block or not.
    ESSL_KIND_UNIFORM,
    // An output of the vertex shader, or an input of the fragment shader.
    ESSL_KIND_VARYING,
    // An output of the fragment shader.
    ESSL_KIND_OUTPUT,
} EsslKind;

// How a varying is interpolated.
typedef enum {
    // `smooth`, and any variable that is no varying.
    ESSL_INTERPOLATION_SMOOTH,
    // `flat`
    ESSL_INTERPOLATION_FLAT,
    // `noperspective`
    ESSL_INTERPOLATION_NOPERSPECTIVE,
} EsslInterpolation;

// A WebGL context, and what to do with its shaders.
typedef struct EsslOptions EsslOptions;

// The results of linking two shaders.
typedef struct EsslProgram EsslProgram;

// The results of compiling a shader.
typedef struct EsslShader EsslShader;

// A place in a shader. Lines and columns count from 1, and `#line` has no effect on them.
typedef struct {
    // `ESSL_VERTEX_SHADER` or `ESSL_FRAGMENT_SHADER`.
    uint32_t stage;
    // The line.
    size_t line;
    // The column, in characters.
    size_t column;
} EsslPlace;

// An error or a warning.
typedef struct {
    // The stable name of the rule, such as `type-mismatch`.
    const char *rule;
    // What is wrong.
    const char *message;
    // Advice, a line for each piece. It may be empty.
    const char *help;
    // False for a warning.
    bool is_error;
    // Where it is wrong.
    EsslPlace place;
    // What happens at the first other place that explains it, such as the other declaration, or NULL.
    const char *other_message;
    // That place.
    EsslPlace other_place;
} EsslDiagnostic;

// A variable as `getActiveUniform` lists it: structs are taken apart, and the name of an array ends in `[0]`.
typedef struct {
    // What it is to its shader.
    EsslKind kind;
    // Its name for the page.
    const char *name;
    // Its name for the driver.
    const char *mapped_name;
    // A constant such as `GL_FLOAT_VEC3`.
    uint32_t gl_type;
    // `GL_LOW_FLOAT`, `GL_MEDIUM_FLOAT` or `GL_HIGH_FLOAT`, for integers and samplers too, or 0 for none.
    uint32_t precision;
    // The length of an array, or else 1.
    uint32_t size;
    // Its location, or -1.
    int64_t location;
    // Whether any code mentions it. In a block it is that of the block, and in a program it is true.
    bool static_use;
    // Whether such code is left once plainly dead code is dropped. Likewise.
    bool active;
    // `invariant`
    bool invariant;
    // `centroid`
    bool centroid;
    // How a varying is interpolated.
    EsslInterpolation interpolation;
    // The index of its block, or -1. For an array of blocks it is the first. The rest is 0 outside a block.
    int64_t block;
    // Its std140 offset in bytes.
    uint64_t offset;
    // The bytes between the elements of an array.
    uint64_t array_stride;
    // The bytes between the columns or rows of a matrix.
    uint64_t matrix_stride;
    // Whether it is a matrix that is stored row by row.
    bool row_major;
} EsslVariable;

// A uniform block.
typedef struct {
    // Its name for the page.
    const char *name;
    // Its name for the driver.
    const char *mapped_name;
    // The end of its last member, in bytes. It is not rounded up to 16.
    uint64_t size;
    // In a shader, the length of an array of blocks, or 0. A program lists each element, as `name[1]`.
    uint32_t array_size;
} EsslBlock;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why the last wrong call on this thread was wrong. The text lives until the next such call.
const char *essl_last_error(void);

// Makes the default options: Chromium's verdicts, with reflection and a hardened translation for a GLES driver.
EsslOptions *essl_options_new(void);

// Sets one option. It fails, and changes nothing, for a name or a value that is not known.
//
// - `spec`: `webgl1` or `webgl2`. The default is `webgl2` for `#version 300 es`, and otherwise `webgl1`.
// - `extensions`: `all` (the default), `none`, or names as `getExtension` takes them, with commas between.
// - `target`: `essl` (the default), `webgl`, or one of `glsl120` to `glsl450`.
// - `translate`, `reflect`: `true` (the default) or `false`.
// - `packing`: `true` rejects a shader whose uniforms do not pack, as Firefox does.
// - `timing`: `true` rejects a shader whose control flow or memory accesses depend on secret texels.
// - `secret`: adds the name of a secret sampler, and turns `timing` on. With none, every sampler is secret. A
//   shader that lacks the sampler is a wrong call, so that a misspelt name cannot pass a leak.
// - `optimize`: `true` replaces known values by constants, and removes what cannot run or is never used.
// - `specialize`: adds `NAME=VALUE`, which makes a uniform a constant, and turns `optimize` on. A shader that lacks
//   the uniform does not compile.
// - `split_loops`: the number of live scalars above which a loop is split.
// - A limit of the device, such as `MAX_VERTEX_ATTRIBS`, or of validation, such as `call_depth`: a number.
// - A hardening or a workaround, such as `clamp_indices` or `unfold_short_circuit`: `true` or `false`.
//
// # Safety
//
// No other thread is using the options.
bool essl_options_set(EsslOptions *options, const char *name, const char *value);

// Maps each name to `webgl_` and its hash, in place of the prefix `_u`. NULL brings the prefix back.
//
// # Safety
//
// `hash` gets a name, which need not end in a NUL, and `data`. It runs on the threads that compile and link with
// these options, and must not throw.
bool essl_options_set_hash(EsslOptions *options,
                           uint64_t (*hash)(const char *name, size_t length, void *data),
                           void *data);

// Frees options. Shaders and programs do not need them once they are made.
void essl_options_free(EsslOptions *options);

// Checks WebGL's rules across two shaders, both of which must have compiled.
EsslProgram *essl_link(const EsslOptions *options, const EsslShader *vertex, const EsslShader *fragment);

// Whether a browser links the program.
bool essl_program_ok(const EsslProgram *program);

// A reason why it does not link.
const EsslDiagnostic *essl_program_diagnostic(const EsslProgram *program, size_t index);

// An active attribute or uniform. An attribute has its own location, or else the first that was free.
const EsslVariable *essl_program_variable(const EsslProgram *program, size_t index);

// A uniform block of either stage.
const EsslBlock *essl_program_block(const EsslProgram *program, size_t index);

// Frees a program.
void essl_program_free(EsslProgram *program);

// Validates a shader and, as the options say, checks its packing and timing, reflects it and translates it. `stage` is
// `ESSL_VERTEX_SHADER` or `ESSL_FRAGMENT_SHADER`.
//
// # Safety
//
// `source` points to `length` bytes. Those that are not UTF-8 are fine in comments, as in a browser.
EsslShader *essl_compile(const EsslOptions *options, uint32_t stage, const char *source, size_t length);

// Whether the shader passed every check, and could be translated.
bool essl_shader_ok(const EsslShader *shader);

// The code for the driver, or NULL if there is none.
const char *essl_shader_code(const EsslShader *shader);

// The text for `getShaderInfoLog`, in lines of the form `ERROR: 0:LINE: 'text' : message`.
const char *essl_shader_log(const EsslShader *shader);

// An error or a warning.
const EsslDiagnostic *essl_shader_diagnostic(const EsslShader *shader, size_t index);

// A variable that the shader declares, or a built-in one that it mentions.
const EsslVariable *essl_shader_variable(const EsslShader *shader, size_t index);

// A uniform block that the shader declares.
const EsslBlock *essl_shader_block(const EsslShader *shader, size_t index);

// Frees a shader. A program does not need it once it is linked.
void essl_shader_free(EsslShader *shader);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ESSL_H */
