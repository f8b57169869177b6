@echo off
rem Sets everything up, then runs qc-assistant with these arguments.
where py >nul 2>nul
if errorlevel 1 (python "%~dp0bootstrap.py" run %*) else (py -3 "%~dp0bootstrap.py" run %*)
