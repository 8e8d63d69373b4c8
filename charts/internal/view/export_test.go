package view

const (
	ZObject     = zObject
	WhysPerStep = whysPerStep
)
