<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<config><prop id="network/model" value="CM02"/></config>
<cluster id="c" prefix="n" suffix="" radical="0-15" speed="1Gf" bw="10Gbps" lat="5us"
 loopback_bw="10GBps" loopback_lat="0"
 sharing_policy="SPLITDUPLEX"
 topology="FAT_TREE" topo_parameters="2;4,4;1,2;1,2"
/>
</platform>
