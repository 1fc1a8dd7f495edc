-- Uses the set-up as a person would, and writes what it saw to the file `seen`.

local seen = {}

local function await(what, condition)
  assert(vim.wait(40000, condition, 20), "no " .. what)
end

local function type_keys(keys)
  vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(keys, true, false, true), "mx", false)
end

local function drive()
  vim.cmd("edit main.sml")
  await("diagnostic", function() return #vim.diagnostic.get(0) == 1 end)
  local diagnostic = vim.diagnostic.get(0)[1]
  table.insert(seen, vim.fn.getline(1):sub(diagnostic.col + 1, diagnostic.end_col))
  type_keys("/true<CR>cw1<Esc>")
  await("mending", function() return #vim.diagnostic.get(0) == 0 end)

  type_keys("0/side<CR>K")
  await("hover", function() return #vim.api.nvim_list_wins() == 2 end)
  local float = vim.api.nvim_list_wins()[2]
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(float), 0, -1, false)
  table.insert(seen, lines[#lines])
  vim.api.nvim_win_close(float, true)

  vim.lsp.buf.rename("edge")
  await("renaming", function() return vim.fn.getline(1):find("edge") end)
  await("definition", function()
    type_keys("gd") -- Neovim tells the server of the other buffer's change only after a delay.
    return vim.wait(200, function() return vim.fn.expand("%:t") == "shape.sml" end)
  end)
  table.insert(seen, vim.fn.expand("<cword>"))
  vim.cmd("wall")
end

local is_done, failure = pcall(drive)
vim.fn.writefile(is_done and seen or { failure }, "seen")
vim.cmd("qall!")
