; The Windows installer, for one user and with no administrator. package.py defines VERSION, APP, ICON and INSTALLER.
Unicode true
; Wine without its 32-bit half can run only a 64-bit installer. Not every NSIS can make one.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "TreeStep"
BrandingText "TreeStep ${VERSION}"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\TreeStep"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "TreeStep"
VIAddVersionKey FileDescription "TreeStep installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "See Help > About TreeStep"

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\TreeStep"
!define PROJECT "Software\Classes\TreeStep.Project"
!define SUFFIX "Software\Classes\.treestep"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs TreeStep ${VERSION} for you alone, in place of any other version.$\n$\nYour projects and settings stay as they are."
!define MUI_FINISHPAGE_RUN "$INSTDIR\TreeStep.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "TreeStep is open. Save your work, close it, and press Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Only what an installer put there: anything that the user has saved in the folder stays.
!macro RemoveApp
  !insertmacro WaitUntilClosed TreeStep.exe
  !insertmacro WaitUntilClosed treestep-cli.exe
  ${If} ${FileExists} "$INSTDIR\TreeStep.exe"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\TreeStep.exe"
  Delete "$INSTDIR\treestep-cli.exe"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveApp
  SetOutPath "$INSTDIR"
  File /r "${APP}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\TreeStep.lnk" "$INSTDIR\TreeStep.exe"

  WriteRegStr HKCU "${SUFFIX}" "" "TreeStep.Project"
  WriteRegStr HKCU "${PROJECT}" "" "TreeStep project"
  WriteRegStr HKCU "${PROJECT}\DefaultIcon" "" "$INSTDIR\TreeStep.exe,0"
  WriteRegStr HKCU "${PROJECT}\shell\open\command" "" '"$INSTDIR\TreeStep.exe" "%1"'
  !insertmacro TellExplorer

  WriteRegStr HKCU "${LISTING}" DisplayName "TreeStep"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\TreeStep.exe"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
  ${GetSize} "$INSTDIR" "/S=0K" $0 $1 $2
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RemoveApp
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\TreeStep.lnk"
  ReadRegStr $0 HKCU "${SUFFIX}" ""
  ${If} $0 == "TreeStep.Project"
    DeleteRegKey HKCU "${SUFFIX}"
  ${EndIf}
  DeleteRegKey HKCU "${PROJECT}"
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro TellExplorer
SectionEnd
