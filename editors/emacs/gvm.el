;;; gvm.el --- Start `gvm lsp' for Standard ML  -*- lexical-binding: t -*-

;; Load this from your init file.  It needs `sml-mode', and Eglot, which comes with Emacs 29.

(require 'eglot)
(require 'sml-mode)

(defvar gvm-command '("gvm" "lsp")
  "The command that starts the language server.")

(add-to-list 'auto-mode-alist '("\\.\\(sig\\|fun\\)\\'" . sml-mode))
(add-to-list 'eglot-server-programs (cons 'sml-mode (lambda (&rest _) gvm-command)))
(add-hook 'sml-mode-hook #'eglot-ensure)

(provide 'gvm)
