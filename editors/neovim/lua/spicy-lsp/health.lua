-- :checkhealth spicy-lsp

local NAME = "spicy-lsp"
local PATIENCE_MS = 10000
local health = vim.health

local function check_program(cmd)
  if type(cmd) ~= "table" then
    return health.info("`cmd` is a function, so its program is not checked")
  elseif vim.fn.executable(cmd[1]) == 0 then
    return health.error(("`%s` was not found"):format(cmd[1]), {
      "Run `pipx install .` in a clone of spicy-lsp",
      'Or name it: vim.lsp.config("spicy-lsp", { cmd = { "/path/to/spicy-lsp", "server" } })',
    })
  end
  -- What comes before `server` may be more than one word, as in `uv run spicy-lsp`.
  local probe = {}
  for _, word in ipairs(cmd) do
    if word == "server" then
      break
    end
    table.insert(probe, word)
  end
  table.insert(probe, "--version")
  local ran, result = pcall(function()
    return vim.system(probe, { text = true }):wait(PATIENCE_MS)
  end)
  if ran and result.code == 0 then
    health.ok(("%s at %s"):format(vim.trim(result.stdout), vim.fn.exepath(cmd[1])))
  else
    health.error(("`%s` failed: %s"):format(table.concat(probe, " "), ran and result.stderr or result), "Reinstall it")
  end
end

local function check_client(client)
  health.start("Server for " .. (client.root_dir or "files outside a project"))
  local reply = client:request_sync("spicy-lsp/status", vim.empty_dict(), PATIENCE_MS)
  local status = reply and reply.result
  if not status then
    return health.error("It does not answer", "See " .. vim.lsp.log.get_filename())
  end
  health.ok(("Catalog: %s, of %s, with %d chat models"):format(status.source, status.date, status.models))
  if status.offline then
    health.info("Offline: SPICY_LSP_OFFLINE is set")
  end
  if status.keyRejected then
    health.error(status.problem, "Export a valid SPICY_API_KEY, and start Neovim again")
  elseif type(status.problem) == "string" then
    health.warn(status.problem, "Try :SpicyRefresh")
  end
end

local function check()
  health.start("Set-up")
  if vim.fn.has("nvim-0.11") == 0 then
    return health.error("Neovim 0.11 or newer is needed")
  elseif not vim.g.loaded_spicy_lsp then
    return health.error("The plugin is not loaded", "Add its folder to 'runtimepath' in init.lua")
  end
  check_program(vim.lsp.config[NAME].cmd)
  local has_key = (vim.env.SPICY_API_KEY or "") ~= ""
  health.info(has_key and "SPICY_API_KEY is set" or "SPICY_API_KEY is not set; it adds your account's models and rates")
  local clients = vim.lsp.get_clients({ name = NAME })
  if #clients == 0 then
    health.info("No server is running. One starts when you open a Python file")
  end
  vim.iter(clients):each(check_client)
end

return { check = check }
