<?xml version="1.0" encoding="UTF-8"?>
<!-- Both are named *.json and told by content. The low weight leaves all other JSON files as they are. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-clscope-profile+json">
    <comment>OpenCL device profile</comment>
    <sub-class-of type="application/json"/>
    <icon name="clscope"/>
    <glob pattern="*.json" weight="10"/>
    <magic priority="80">
      <match type="string" offset="0:64" value="&quot;format&quot;: &quot;clscope-profile&quot;"/>
      <match type="string" offset="0:64" value="&quot;format&quot;:&quot;clscope-profile&quot;"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-clscope-tailoring+json">
    <comment>OpenCL tailoring set</comment>
    <sub-class-of type="application/json"/>
    <icon name="clscope"/>
    <glob pattern="*.json" weight="10"/>
    <magic priority="80">
      <match type="string" offset="0:64" value="&quot;format&quot;: &quot;clscope-tailoring&quot;"/>
      <match type="string" offset="0:64" value="&quot;format&quot;:&quot;clscope-tailoring&quot;"/>
    </magic>
  </mime-type>
</mime-info>
