<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-life-rle">
    <comment>Life pattern</comment>
    <glob pattern="*.rle"/>
    <glob pattern="*.rle.gz"/>
    <magic priority="60">
      <match type="string" offset="0" value="#CXRLE"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-macrocell">
    <comment>Life pattern (macrocell)</comment>
    <glob pattern="*.mc"/>
    <glob pattern="*.mc.gz"/>
    <magic priority="60">
      <match type="string" offset="0" value="[M2]"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-cells">
    <comment>Life pattern (plain text)</comment>
    <glob pattern="*.cells"/>
    <glob pattern="*.lif"/>
    <glob pattern="*.life"/>
  </mime-type>
</mime-info>
