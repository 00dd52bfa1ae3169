-- Acts as a user of Neovim for test_neovim.py, and writes what it saw to seen.json.
local seen = {}

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 10), "timed out waiting for " .. what)
end

local function lines(buffer)
  return vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true)
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

vim.cmd.edit("game.star")
wait_for("the problem", function() return #errors() > 0 end)
local problem = errors()[1]
seen.problem = { problem.code, lines()[problem.lnum + 1]:sub(problem.col + 1, problem.end_col) }

vim.api.nvim_win_set_cursor(0, { problem.lnum + 1, problem.col })
local function is_chosen(action) return action.title == "Write m1-k3-i5" end
vim.lsp.buf.code_action({ apply = true, filter = is_chosen })
wait_for("the fix", function() return #errors() == 0 end)
seen.fixed = lines()

vim.lsp.buf.format({ timeout_ms = 60000 })
seen.formatted = lines()

vim.api.nvim_win_set_cursor(0, { 2, 4 })
vim.cmd("normal K")
wait_for("the hover", function() return vim.b.lsp_floating_preview ~= nil end)
seen.hover = lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))

vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
vim.cmd("qall!")
