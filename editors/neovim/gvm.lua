-- Starts `gvm lsp` for Standard ML. Copy this to ~/.config/nvim/plugin/gvm.lua. Neovim 0.7 or later.

local command = vim.g.gvm_command or { "gvm", "lsp" }
local client -- One server serves every buffer, since it finds each file's project itself.

local function attach(buffer)
  local settings = { name = "gvm", cmd = command, root_dir = vim.fn.getcwd() }
  if vim.lsp.start then
    vim.lsp.start(settings)
  else
    client = client and vim.lsp.get_client_by_id(client) and client or vim.lsp.start_client(settings)
    if client then vim.lsp.buf_attach_client(buffer, client) end
  end
  vim.bo[buffer].omnifunc = "v:lua.vim.lsp.omnifunc"
  local keys = {
    K = vim.lsp.buf.hover,
    gd = vim.lsp.buf.definition,
    gO = vim.lsp.buf.document_symbol,
    gra = vim.lsp.buf.code_action,
    grn = vim.lsp.buf.rename,
    grr = vim.lsp.buf.references,
  }
  for key, action in pairs(keys) do
    vim.keymap.set("n", key, function() action() end, { buffer = buffer })
  end
end

local group = vim.api.nvim_create_augroup("gvm", {})
vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  group = group,
  pattern = { "*.sig", "*.fun" },
  command = "set filetype=sml",
})
vim.api.nvim_create_autocmd("FileType", {
  group = group,
  pattern = "sml",
  callback = function(event) attach(event.buf) end,
})
