- id: essl
  name: essl
  description: Validate and lint WebGL shaders, in their own files and inside JavaScript, TypeScript and HTML.
  language: rust
  entry: essl check
  files: '(?i)\.(glsl[vf]?|essl|vert|vertex|frag|fragment|[vf]sh?|[cm]?[jt]s|[jt]sx|html?|vue|svelte)$'
  # One run, so that an error in an included file is reported once. It uses every core itself.
  require_serial: true
