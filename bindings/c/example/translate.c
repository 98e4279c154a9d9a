#include <essl.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    const char *source = "attribute vec4 corner; void main() { gl_Position = corner; }";
    EsslOptions *options = essl_options_new();
    EsslShader *shader = NULL;
    if (essl_options_set(options, "target", "glsl330")) {
        shader = essl_compile(options, ESSL_VERTEX_SHADER, source, strlen(source));
    }
    const bool ok = essl_shader_ok(shader);
    puts(ok ? essl_shader_code(shader) : shader ? essl_shader_log(shader) : essl_last_error());

    const EsslVariable *variable = NULL;
    for (size_t index = 0; (variable = essl_shader_variable(shader, index)); index++) {
        printf("%s is %s\n", variable->name, variable->mapped_name);
    }
    essl_shader_free(shader);
    essl_options_free(options);
    return ok ? 0 : 1;
}
