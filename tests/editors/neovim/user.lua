-- What a user does in Neovim. Every step waits for what it should cause.

local M = { messages = {} }
local PATIENCE_MS = 120000

vim.notify = function(message)
  table.insert(M.messages, message)
end
-- Neovim 0.11 does not pass these to vim.notify.
vim.lsp.handlers["window/showMessage"] = function(_, params)
  vim.notify(params.message)
end

function M.wait(what, holds)
  local value
  vim.wait(PATIENCE_MS, function()
    value = holds()
    return not not value
  end, 20)
  return value or error(("No %s. Messages: %s"):format(what, vim.inspect(M.messages)), 2)
end

function M.same(actual, expected)
  assert(vim.deep_equal(actual, expected), vim.inspect(actual) .. " is not " .. vim.inspect(expected))
end

function M.contains(text, part)
  assert(text:find(part, 1, true), ("%q is not in:\n%s"):format(part, text))
end

function M.text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

--- Opens a file, and returns the client once it is attached.
function M.edit(name)
  vim.cmd.edit(name)
  return M.wait("client", function()
    return vim.lsp.get_clients({ name = "spicy-lsp", bufnr = 0 })[1]
  end)
end

function M.go_to(text)
  assert(vim.fn.search("\\V" .. text, "cw") > 0, text)
end

function M.message(part)
  return M.wait("message with " .. part, function()
    return vim.iter(M.messages):find(function(message)
      return message:find(part, 1, true)
    end)
  end)
end

--- Waits until the buffer has exactly these codes, and returns its diagnostics from left to right.
function M.diagnostics(codes)
  return M.wait("diagnostics " .. vim.inspect(codes), function()
    local found = vim.diagnostic.get(0)
    table.sort(found, function(a, b)
      return a.col < b.col
    end)
    local shown = vim.tbl_map(function(one)
      return one.code
    end, found)
    return vim.deep_equal(shown, codes) and found
  end)
end

function M.underlined(found)
  return vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
end

function M.apply_fix(found, title)
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title:find(title, 1, true) ~= nil
    end,
  })
end

function M.health()
  vim.cmd.checkhealth("spicy-lsp")
  return M.wait("health report", function()
    return vim.bo.filetype == "checkhealth" and M.text(0)
  end)
end

return M
