<?xml version="1.0"?>
<!-- For calculations by hand: a megabyte takes a millisecond, and nothing else takes any time. -->
<platform version="4.1">
  <config>
    <prop id="network/model" value="CM02"/>
    <prop id="network/crosstraffic" value="no"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <cluster id="cluster" prefix="node-" suffix="" radical="0-15" speed="1Gf" bw="1GBps" lat="0s"
           sharing_policy="SPLITDUPLEX"/>
</platform>
