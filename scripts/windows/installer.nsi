; The Windows installer. installer.py defines the names in capitals.
; It has only Windows' own controls, and writes only to this user's folders and registry.
; Settings and models are kept elsewhere, so neither an upgrade nor the uninstaller touches them.

Target amd64-unicode
!if ${COMPRESSED} = 1
  SetCompressor /SOLID lzma
!else
  SetCompress off
!endif
!include MUI2.nsh
!include FileFunc.nsh
!include LogicLib.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\qc-assistant"
!define START "-m assistant --single"

Name "qc-assistant"
OutFile "${OUT}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\qc-assistant"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
BrandingText "qc-assistant ${VERSION}"
AllowSkipFiles off

!define MUI_WELCOMEPAGE_TEXT "This installs qc-assistant ${VERSION}, for you alone. If you have an earlier version, your settings and models are kept."
!insertmacro MUI_PAGE_WELCOME
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TEXT "To start qc-assistant, press Control Alt F7, or find it in the Start menu. The first time, it talks you through a download of about 3 gigabytes.$\r$\n$\r$\nThe Start menu also has its guide, and its add-on for NVDA."
!define MUI_FINISHPAGE_TEXT_LARGE
!define MUI_FINISHPAGE_RUN "$INSTDIR\python\pythonw.exe"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${START}"
!define MUI_FINISHPAGE_RUN_TEXT "&Start qc-assistant now"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes qc-assistant. Your settings, remembered things and downloaded models are kept."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse STATUS WHY
  MessageBox MB_OK|MB_ICONSTOP "${WHY}" /SD IDOK
  SetErrorLevel ${STATUS}
  Abort
!macroend

; A program that is running cannot be opened for writing.
!macro RefuseIfRunning
  ${If} ${FileExists} "$INSTDIR\python\python311.dll"
    ClearErrors
    FileOpen $0 "$INSTDIR\python\python311.dll" a
    ${If} ${Errors}
      !insertmacro Refuse 3 "qc-assistant is running. Close it, and try again."
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

Function CheckFolder
  StrLen $0 $INSTDIR
  ${If} $0 > ${LONGEST_FOLDER}
    !insertmacro Refuse 4 "That folder's path is too long. Choose one of at most ${LONGEST_FOLDER} characters."
  ${EndIf}
  ${DirState} $INSTDIR $0
  ${If} $0 = 1
  ${AndIfNot} ${FileExists} "$INSTDIR\qc-assistant.cmd"
    !insertmacro Refuse 4 "That folder holds other files. Choose an empty or a new one."
  ${EndIf}
  !insertmacro RefuseIfRunning
FunctionEnd

Function UseGraphicsCard
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/NOGPU" $1
  ${IfNot} ${Errors}
  ${OrIfNot} ${FileExists} "$SYSDIR\nvcuda.dll"
    Return
  ${EndIf}
  MessageBox MB_YESNO|MB_ICONQUESTION "Use your NVIDIA graphics card, for faster answers? This downloads about 3 gigabytes more." /SD IDYES IDYES +2
  Return
  nsExec::ExecToLog '"$INSTDIR\python\python.exe" "$INSTDIR\python\pytorch_build.py"'
  Pop $0
  ${If} $0 != 0
    MessageBox MB_OK|MB_ICONEXCLAMATION "The graphics card could not be set up, so qc-assistant will use the processor. To try again, run this installer again." /SD IDOK
  ${Else}
    nsExec::ExecToLog '"$INSTDIR\python\python.exe" "$INSTDIR\python\onnxruntime_build.py"'
    Pop $0
  ${EndIf}
FunctionEnd

Section
  Call CheckFolder
  SetOutPath $INSTDIR
  File "${FILES}/qc-assistant.cmd"  ; first, so that an install that was cut short can be run again
  WriteUninstaller "$INSTDIR\uninstall.exe"
  DetailPrint "Copying files"
  SetDetailsPrint none  ; a screen reader would read out every name
  RMDir /r "$INSTDIR\python"
  File /r "${FILES}/*"
  SetDetailsPrint both

  SetOutPath $PROFILE
  CreateDirectory "$SMPROGRAMS\qc-assistant"
  CreateShortcut "$SMPROGRAMS\qc-assistant\qc-assistant.lnk" "$INSTDIR\python\pythonw.exe" "${START}" "" 0 SW_SHOWNORMAL CONTROL|ALT|F7 "Answers questions about what the camera sees"
  CreateShortcut "$SMPROGRAMS\qc-assistant\qc-assistant guide.lnk" "$INSTDIR\guide.txt"
  CreateShortcut "$SMPROGRAMS\qc-assistant\qc-assistant doctor.lnk" "$SYSDIR\cmd.exe" '/k ""$INSTDIR\qc-assistant.cmd" doctor"'
  CreateShortcut "$SMPROGRAMS\qc-assistant\qc-assistant download.lnk" "$SYSDIR\cmd.exe" '/k ""$INSTDIR\qc-assistant.cmd" download"'
  CreateShortcut "$SMPROGRAMS\qc-assistant\qc-assistant add-on for NVDA.lnk" "$INSTDIR\qc-assistant.nvda-addon"

  WriteRegStr HKCU "${ENTRY}" DisplayName "qc-assistant"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  Call UseGraphicsCard
SectionEnd

; Only what was installed goes, as the user may have put files of their own beside it.
Section Uninstall
  ${IfNot} ${FileExists} "$INSTDIR\qc-assistant.cmd"
    !insertmacro Refuse 4 "qc-assistant is not in $INSTDIR."
  ${EndIf}
  !insertmacro RefuseIfRunning
  SetDetailsPrint none
  RMDir /r "$INSTDIR\python"
  Delete "$INSTDIR\guide.txt"
  Delete "$INSTDIR\licence.txt"
  Delete "$INSTDIR\licences.txt"
  Delete "$INSTDIR\qc-assistant.nvda-addon"
  Delete "$INSTDIR\qc-assistant.cmd"
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\qc-assistant\qc-assistant*.lnk"
  RMDir "$SMPROGRAMS\qc-assistant"
  DeleteRegKey HKCU "${ENTRY}"
  SetDetailsPrint both
SectionEnd
