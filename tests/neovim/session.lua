-- A session in a real editor: it gets an error, jumps into an included file, and applies a fix.
-- .ci/editors runs it in a scratch folder, with the manual's init.lua.

---@param what string
---@param is_done fun(): boolean
local function await(what, is_done)
  assert(vim.wait(30000, is_done, 10), 'timed out waiting for ' .. what)
end

local function session()
  vim.fn.writefile({ '// 😀 a library', 'float halve(float x) { return x / 2.0; }' }, 'halve.glsl')
  local line = '  /* 😀 */ gl_Position = vec4(halve(3.0)); gl_PointSize = 1;'
  vim.fn.writefile({ '#include "halve.glsl"\r', 'void main() {\r', line .. '\r', '}\r' }, 'a.vert')
  vim.cmd('edit a.vert')
  local shader = vim.api.nvim_get_current_buf()

  await('the error', function() return #vim.diagnostic.get(shader) > 0 end)
  local found = vim.diagnostic.get(shader)[1]
  assert(found.code == 'type-mismatch' and found.lnum == 2 and found.col == #line - 2, vim.inspect(found))

  vim.api.nvim_win_set_cursor(0, { 3, line:find('halve') - 1 })
  vim.lsp.buf.definition()
  await('the jump', function() return vim.fn.expand('%:t') == 'halve.glsl' end)
  assert(vim.deep_equal(vim.api.nvim_win_get_cursor(0), { 2, 6 }), 'the jump missed the name')

  vim.api.nvim_set_current_buf(shader)
  vim.api.nvim_win_set_cursor(0, { 3, found.col })
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.lsp.buf.code_action()
  await('the error to go', function() return #vim.diagnostic.get(shader) == 0 end)
  local fixed = vim.api.nvim_buf_get_lines(shader, 2, 3, true)[1]
  assert(fixed == line:gsub('= 1;', '= 1.0;'), fixed)
end

local has_passed, cause = pcall(session)
io.stdout:write(has_passed and 'Neovim: ok\n' or ('Neovim: ' .. tostring(cause) .. '\n'))
vim.cmd(has_passed and 'qall!' or 'cquit')
