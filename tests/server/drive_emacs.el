;;; Uses the set-up as a person would, and writes what it saw to the file `seen'.  -*- lexical-binding: t -*-

(defvar seen-file (expand-file-name "seen"))

(defun await (what condition)
  (let ((deadline (+ (float-time) 40)))
    (while (not (funcall condition))
      (when (> (float-time) deadline) (error "No %s" what))
      (accept-process-output nil 0.02))))

(defun saw (text)
  (write-region (concat text "\n") nil seen-file t))

;; In batch mode there is no command loop and no idle time, so their work is called for here.
(defun diagnostics-once-there-are (count)
  (eglot--signal-textDocument/didChange)
  (await "diagnostics" (lambda () (flymake-start) (= (length (flymake-diagnostics)) count)))
  (flymake-diagnostics))

(setq eglot-sync-connect t)
(find-file "main.sml")
(run-hooks 'post-command-hook)
(await "server" #'eglot-current-server)

(let ((diagnostic (car (diagnostics-once-there-are 1))))
  (saw (buffer-substring-no-properties (flymake-diagnostic-beg diagnostic)
                                       (flymake-diagnostic-end diagnostic))))
(search-forward "true")
(replace-match "1")
(diagnostics-once-there-are 0)

(search-backward "side")
(let (hover)
  (eglot-hover-eldoc-function (lambda (text &rest _) (setq hover text)))
  (await "hover" (lambda () hover))
  (saw (car (last (split-string hover "\n" t)))))

(cl-letf (((symbol-function 'y-or-n-p) #'always))
  (eglot-rename "edge"))
(goto-char (point-min))
(search-forward "Shape.e")
(xref-find-definitions (xref-backend-identifier-at-point 'eglot))
(saw (thing-at-point 'word t))
(save-some-buffers t)
